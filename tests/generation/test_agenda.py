from spacy_paraphrase.generation.agenda import Agenda, Ask
from spacy_paraphrase.generation.planning import Request

STAYS = [Request([0, 1, 2], level) for level in ("medium", "high")]
MOVES = [Request(order, "low") for order in ([1, 0, 2], [2, 0, 1], [2, 1, 0])]


def test_each_round_takes_untried_requests():
    agenda = Agenda([MOVES[0], *STAYS, *MOVES[1:]])
    assert agenda.next(2, 4, 1.0) == [Ask(MOVES[:2], 1), Ask(STAYS[:1], 4, 1.0)]
    assert agenda.next(2, 3, 1.0) == [Ask(MOVES[2:], 1), Ask(STAYS[1:], 3, 1.0)]


def test_then_the_best_order_is_varied():
    agenda = Agenda([*STAYS, *MOVES])
    agenda.next(3, 10, 1.0)
    agenda.note(MOVES[1].order, 0.95)
    assert agenda.next(3, 2, 1.0) == [Ask([MOVES[1]], 2, 1.0)]


def test_requests_of_one_kind_get_all_the_outputs():
    assert Agenda(STAYS[:1]).next(2, 3, 1.0) == [Ask(STAYS[:1], 5, 1.0)]
    assert Agenda(MOVES[:1]).next(2, 3, 1.0) == [Ask(MOVES[:1], 1), Ask(MOVES[:1], 4, 1.0)]
