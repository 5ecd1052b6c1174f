"""Texts are true on invented corpora, and the judge of that can tell."""

from benchmarks.invented import Findings, World, examine


def test_texts_follow_the_hidden_rules():
    findings = Findings()
    for seed in range(12):
        examine(seed, findings)
    assert findings.share("false") <= 0.005, "\n".join(findings.false_texts[:10])
    assert findings.share("used") >= 0.9


def test_the_judge_passes_true_texts_and_finds_each_remark():
    for world in map(World, range(60)):
        for far in [False, True] * 5:
            data = world.record(far)
            text = world.write(data, remarks=[])
            assert not list(world.faults(data, text)), text
            for remark in world.remarks:
                assert list(world.faults(data, text + remark.frame.format(remark.words[-1])))


def test_the_judge_finds_the_text_of_other_values():
    for world in map(World, range(60)):
        for rule in world.rules:
            rule.plain = 0
            data = world.record()
            other = data | dict(zip(rule.fields.values(), rule.draw(False), strict=True))
            if rule.case_of(other) != rule.case_of(data):
                assert list(world.faults(data, world.write(other, remarks=[]))), rule


def test_the_judge_finds_a_sign_said_twice_or_dropped():
    signs = [(world, rule) for world in map(World, range(20)) for rule in world.rules if rule.kind == "sign"]
    assert signs
    for world, rule in signs:
        data = {rule.fields["a"]: -7}
        given = {"It": "It", "Its": "Its", "word": rule.true_words(data)[0]} | rule.nouns
        assert not list(world.faults(data, rule.frames[0].format(size=7, **given)))
        assert list(world.faults(data, rule.frames[0].format(size=-7, **given)))
        assert list(world.faults(data, "It changed by 7."))
