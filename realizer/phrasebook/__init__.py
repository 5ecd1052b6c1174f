"""The phrasebook: every learned wording as text that a person can read, and users' own patterns."""
