"""The thresholds by which the detector decides, searches and explains.

A score is the probability of a paraphrase, and a similarity is the cosine of two texts' embeddings.
"""

# Verdicts

DEFAULT_THRESHOLD = 0.5  # This is the lowest score of a paraphrase.
# A pair goes on from a stage to the next if its score lies in the stage's range. Near copies can
# differ in meaning, so the screen, which has no encoder, only ever rejects. Fitted weights store
# their ranges, so a change here takes effect at the next fit.
SCREEN_DOUBT = (0.02, 1.0)
ONE_WAY_DOUBT = (0.3, 0.7)

# Search

CANDIDATES = 10  # By default a text is compared with at most so many neighbours.
MAX_CANDIDATES = 1000
MIN_SIMILARITY = 0.3  # By default a less similar text is no neighbour.
CLOSE_SIMILARITY = 0.8  # A search goes on past a rejected neighbour only if it is this similar.
# These two rank matches. They were chosen on development data: see benchmarks/matching.py.
SCORE_WEIGHT = 0.03  # A unit of log-odds is worth so much similarity.
SCORE_MARGIN = 0.01  # No score is believed to be nearer than this to 0 or 1.
# To delete a row takes both. They were chosen on development data: see benchmarks/deletion.py.
DUPLICATE_THRESHOLD = 0.9
DUPLICATE_SIMILARITY = 0.92

# Differences

# A change is a mere rewording if its trial scores this much, in an accepted or a rejected pair.
REWORDING_IF_ACCEPTED = 0.85
REWORDING_IF_REJECTED = 0.9
MIN_NEAR_COPY_SHARE = 0.6  # Near copies have this share of their terms in common.
MIN_SUBSTITUTION_FIT = 1.2  # Two phrases that fit this well stand in each other's place.
MIN_SAME_MIDDLE = 0.75  # Two things are swapped if the words between them agree to this degree.
MIN_SAME_REST = 0.6  # Two words are exchanged if the texts agree this well once they are put back.
MIN_FAINT_WEIGHT = 5  # Beside other findings, a lighter faint one may be a scrap of a rewording.
# Two texts have different subjects if each has this share of lone terms, and together so many.
MIN_OTHER_SUBJECT_SHARE = 0.45
MIN_OTHER_SUBJECT_TERMS = 4
