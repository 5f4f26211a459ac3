"""The numbers that decide which sentences are rewritten, and which rewrites are kept.

How much is written for a sentence is set elsewhere: by the menus in `plan`, and `engine.ROUNDS`.
"""

# Sentences
MAX_HEADING_WORDS = 5
WORDS_PER_CODE_SIGN = 4  # A text with signs of code more often than this is no sentence.
MAX_FRAGMENT_WORDS = 8

# Protected text
MAX_SHOWN_LITERAL = 16  # characters; a longer literal is hidden from REAP from the start
LOSSES_BEFORE_MASKING = 3  # A name is hidden once so many outputs have lost it.
MIN_PAIRING_MARGIN = 0.2  # by which the best matching of a text's repeats must beat any swap

# Filters. A bound on a number of words is a share of the source's, and some words of slack.
MIN_LENGTH_SHARE, MIN_LENGTH_SLACK = 0.7, 1
MAX_LENGTH_SHARE, MAX_LENGTH_SLACK = 1.4, 6
DROPPED_CONTENT_SHARE, DROPPED_CONTENT_SLACK = 0.15, 1
MIN_COMPLIANCE = 0.6  # Kendall's tau with an order that the caller gave

# The verifier's probability that a rewrite is sound, and the judge's that it means the same
MIN_QUALITY = 0.75
# The verifier underrates two kinds of text. A fragment's copy often spells out what the fragment
# implies, and a construction that was asked for is often less usual than the source's. The judge
# must still find that each text follows from the other.
MIN_UNDERRATED_QUALITY = 0.6
MIN_PAGE_QUALITY = 0.84  # On development pages, about half of the changes below this were doubtful.
MIN_ENTAILMENT = 0.8

# Selection. These are added to the verifier's probability, or taken from it.
OVERLAP_COST = 0.3  # for a text all of whose word pairs are in the source or in a chosen text
DEPTH_BONUS = 0.1  # for a text that shares few of them

# Data sets
NOVELTY_BONUS = 1.0  # for a text whose words and word pairs are all new to its class
MIN_CLASS_MARGIN = 0.001  # Closer cosines are equal, as for one text that is in two classes.

# Pages
MIN_PAGE_WORDS = 4  # in a sentence that may be reworded
PAGE_GROWTH_SHARE, PAGE_GROWTH_SLACK = 0.1, 2  # by which a rewrite may be longer
MAX_OBJECT_DRIFT = 2  # An object may move so many words further from its verb.
