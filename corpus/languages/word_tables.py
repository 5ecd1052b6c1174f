"""The tables of small words that a language fills in."""

from collections.abc import Mapping, Sequence

from plansmith.corpus.languages.labels import Pattern, listing


class WordTables:
    """Their words are in lower case unless the language always capitalises the word."""

    # Reading.
    function_words: frozenset[str] = frozenset()
    pronouns: Mapping[str, tuple[str, bool]] = {}
    """Word -> (gender "m", "f", "n" or "pl"; whether it is possessive)."""
    negations: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    definite: frozenset[str] = frozenset()
    """Articles and demonstratives that can open a later mention: "the airport", "this dish"."""
    demonstratives: frozenset[str] = frozenset()
    copulas: frozenset[str] = frozenset()
    genitives: frozenset[str] = frozenset()
    """Words that tie a noun to the next: "the capital of"."""
    relatives: frozenset[str] = frozenset()
    clause_words: frozenset[str] = frozenset()
    """Words that open a new clause, and so end the reach of a negation."""
    impersonal: frozenset[str] = frozenset()
    """Words that show, soon after a neuter pronoun, that it stands for nothing: "it seems"."""
    date_words: frozenset[str] = frozenset()
    numbers: tuple[str, ...] = ()
    """The words for 0, 1, 2 and so on."""
    ordinals: tuple[str, ...] = ()
    """The words for 1st, 2nd and so on."""
    ordinal_endings: tuple[str, ...] = ()
    """What follows the digits of an ordinal, by its last digit; 11 to 13 take that of 0."""
    abbreviations: frozenset[str] = frozenset()
    endings: tuple[str, ...] = ()
    """Inflections that leave a word the same name: plurals and cases."""
    name_links: frozenset[str] = frozenset()
    """Small words that may come and go inside a name: "Adams County in Pennsylvania"."""
    truths: Mapping[str, bool] = {}
    """The values that answer a yes-or-no question."""
    privatives: tuple[str, ...] = ()
    """Words or endings that negate the word before them: "gluten-free"."""
    natural_gender: bool = False
    """Whether "he" and "she" are kept for persons, and "it" for things."""
    capital_nouns: bool = False
    """Whether common nouns are capitalised, so that a capital is no sign of a name."""
    noun_first = False
    """Whether a noun comes before its adjectives: "dólar canadiense"."""

    # Tables of data.
    cell_booleans: Mapping[str, bool] = {}
    """What a spreadsheet writes for true and false."""
    answer_letters: tuple[str, ...] = ()
    """Pairs of letters that stand for yes and no."""
    text_columns: frozenset[str] = frozenset()
    description_columns: frozenset[str] = frozenset()
    prose_columns: frozenset[str] = frozenset()
    """Names of the column with the texts, from the surest to those that must hold sentences too."""

    # Writing.
    neutral: frozenset[str] = frozenset()
    """Words that claim nothing, so that any rule may hold them."""
    pointing: frozenset[str] = frozenset()
    """Words that point outside the sentence, so that no rule may hold them."""
    additive: frozenset[str] = frozenset()
    """The words that only say that more follows, without which a sentence is whole."""
    hedges: frozenset[str] = frozenset()
    """Words that change what a value says, so that a rule may hold them only if most writers do."""
    opinions: frozenset[str] = frozenset()
    """Words that judge a value. However many writers thought so, they never saw the next record."""
    gendered: frozenset[str] = frozenset()
    """Titles and nouns that give a person a gender."""
    feminine: Sequence[tuple[str, str]] = ()
    """Endings of masculine words, each with the ending that makes the word feminine."""
    nothings: frozenset[str] = frozenset()
    """Values that say that there is none, and so fit no wording for a real one."""
    verbs: frozenset[str] = frozenset()
    """Finite verbs; the corpus adds to them."""
    inverts = False
    """Whether the verb comes before its subject when something else opens the sentence."""
    subjects: frozenset[str] = frozenset()
    """The pronouns that can only be subjects, and that their verb follows."""
    objects: frozenset[str] = frozenset()
    """The subject pronouns that can follow a verb too."""
    subject_relatives: frozenset[str] = frozenset()
    """The relative pronouns that a predicate follows as it would follow a name."""
    parenthetical: frozenset[str] = frozenset()
    """The relative pronouns that need a comma after a proper name."""
    relative = ""
    """The pronoun that can put a whole predicate after any name."""
    article = ""
    """The article that some names bring with them."""
    genitive = ""
    adjuncts: frozenset[str] = frozenset()
    """The prepositions before which a clause that has just named a value is already whole."""
    belonging: frozenset[str] = frozenset()
    containing: frozenset[str] = frozenset()
    """The prepositions that make one thing part of another, and that put it inside."""
    locating: frozenset[str] = frozenset()
    originating: frozenset[str] = frozenset()
    """The prepositions that say where a thing is or is from, and those for the second alone."""
    located, originated = "", ""
    """The words between a thing and the place that it is in, and the place that it is from."""
    found = ""
    """The words between a thing and an adverb that says where it is."""
    uncounted: tuple[str, ...] = ()
    """The endings of a people's adjective that make no noun for one of them: "French"."""
    foremost: frozenset[str] = frozenset()
    """The adjectives that pick some things out, and leave them what they were: "main"."""
    place_relative = ""
    """The pronoun that puts a whole clause after the name of a place."""
    also = ""
    """The word after a copula which shows that the same was just said of something else."""
    other_countries: tuple[str, ...] = ()
    """The usual names of countries that the locale's list lacks."""
    agreeing: frozenset[str] = frozenset()
    """The words whose form depends on what follows them."""
    contractions: Mapping[tuple[str, str], str] = {}
    """A preposition and an article -> the one word that is written for both."""
    eliding: frozenset[str] = frozenset()
    """The words that lose their last letter before a vowel, and that can be told from what is left."""
    verb_plurals: Mapping[str, str] = {}
    """Irregular verbs in the third person: singular -> plural."""
    pronoun_forms: Mapping[str, tuple[str, str]] = {}
    """Gender -> the subject and possessive forms."""
    genders: Mapping[str, str] = {}
    """Values that state a gender."""
    nameless = "—"
    """What a record is called when it has no name and its writers gave it none."""
    booleans = ("✗", "✓")
    patterns: Sequence[Pattern] = listing("SUBJECT , LABEL : VALUE")
