"""Reading tagged treebanks."""

import pytest

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.treebank import Tree, parse_trees, read_treebank

PENN = """( (S (NP-SBJ-1 [WHO (NNP Ann) (NNP Lee)])
     (VP (VBD was) (VBN named) (S (NP (-NONE- *-1)) (NP (TAG:POST (NN president))))
         [WHY_(SYNCAT) (PP (IN on) (NN merit))]
         [ADDITIONAL_INFORMATION_1 (-LRB- -LRB-) (RB again) (-RRB- -RRB-)])
     (. .)) )
"""

WEBNLG = """<benchmark><entries><entry>
<modifiedtripleset><mtriple>Ann_Lee | birthPlace | New_York</mtriple></modifiedtripleset>
<lex><tree/><text>Ann Lee was born in New York. It is big.</text>
<template>AGENT-1 was born in PATIENT-1 . PATIENT-1 is big .</template>
<tree>(SENTENCES (S (NP (TAG AGENT-1)) (VP[tense=past] (VB bear) (PP (IN in) (NP (TAG PATIENT-1)))) (. .))
(S (NP (TAG PATIENT-1)) (VP[tense=present] (VB be) (JJ big) (VB)) (. .)))</tree></lex>
<entitymap><entity>AGENT-1 | Ann_Lee</entity><entity>PATIENT-1 | New_York</entity></entitymap>
</entry></entries></benchmark>
"""


def fillers(tree):
    return [(node.tag, node.label, " ".join(node.leaves())) for node in tree.tagged()]


def test_penn_brackets_with_tags():
    (tree,) = parse_trees(PENN)
    assert " ".join(tree.leaves()) == "Ann Lee was named president on merit ( again ) ."
    assert fillers(tree) == [
        ("WHO", "NP-SBJ", "Ann Lee"),
        ("POST", "NN", "president"),
        ("WHY_PP", "PP", "on merit"),
        ("ADDITIONAL_INFORMATION_1", "VP", "( again )"),
    ]


def test_a_constituent_of_traces_goes_with_them():
    assert parse_trees("(S (NP (-NONE- *)) (VB go))") == [Tree("S", (Tree("VB", ("go",)),))]


def test_webnlg_trees_get_their_words_and_predicates_back(tmp_path):
    (tmp_path / "a.xml").write_text(WEBNLG)
    first, second = read_treebank(tmp_path)
    assert " ".join(first.leaves()) == "Ann Lee was born in New York ."
    assert first.children[1].label == "VP"
    assert fillers(first) == [("SUBJECT", "NNP", "Ann Lee"), ("birthPlace", "NNP", "New York")]
    assert " ".join(second.leaves()) == "New York is big ."
    assert fillers(second) == [("SUBJECT", "NNP", "New York")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.mrg", b"(S (NN a))\n(S\n(NN b)", r"t.mrg:2: .*never closed"),
        ("t.mrg", b"(S (NN a)))", r"t.mrg:1: .*outside any tree"),
        ("t.mrg", b"(S [POST\n(NN a)))", r"t.mrg:2: .*closes the '\[' of line 1"),
        ("t.mrg", b"\n(S (NN))", r"t.mrg:2: \(NN\) is empty"),
        ("t.mrg", b"(S (TAG: (NN a)))", r"t.mrg:1: a tag has no name"),
        ("t.mrg", b"(S " * 500, r"t.mrg:1: .*deeper"),
        ("t.mrg", b"\n(NN \xff)", r"t.mrg:2: not UTF-8"),
        ("t.mrg", b"", r"t.mrg: holds no trees"),
        ("t.xml", b"<a>\n<b></a>", r"t.xml:2: broken XML"),
        ("t.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', r"t.xml: XML entities"),
        ("t.xml", WEBNLG.replace("(. .)))", "(. .))").encode(), r"t.xml:5: .*never closed"),
    ],
)
def test_errors_name_the_file_and_line(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PlansmithError, match=message):
        read_treebank(tmp_path / name)


def test_a_missing_file(tmp_path):
    with pytest.raises(PlansmithError, match="gone.mrg: No such file"):
        read_treebank(tmp_path / "gone.mrg")


def test_the_public_treebank(public_data):
    trees = read_treebank(public_data / "webnlg-trees" / "2triples")
    assert sum(bool(tree.tagged()) for tree in trees) > 0.9 * len(trees) > 300
