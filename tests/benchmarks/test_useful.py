from benchmarks.useful import faults


def test_near_copies_and_lost_names_are_of_no_use(parser):
    source = "Anna bought 3 tickets for the late show on a whim."
    moved = "On a whim, 3 tickets were bought by Anna for the late show."
    outputs = [source.replace("whim", "dare"), moved, moved[:-1], "She got 3 tickets on a whim."]
    assert list(faults(parser(source), outputs)) == [
        "close to the source",
        None,
        "close to a better one",
        "name or number lost",
    ]
