"""Whole corpora: the senses of every frequent word, a sense on every use, and change."""

#: Unless the user says: the words of a survey, the uses of each, and a word's uses in each group.
TOP, USES_A_WORD, USES_A_GROUP = 500, 200, 50
