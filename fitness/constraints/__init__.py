"""Order constraints: the corpus's and the user's."""
