"""Job files, flags and what is said about mistakes in them."""

import pytest

from plansmith import Job, PlansmithError
from plansmith.cli.flags import READING, SEARCHING, TAGGING, Generations
from plansmith.settings import make_job


@pytest.fixture
def job_file(tmp_path):
    def write(text):
        (tmp_path / "job.toml").write_text(text, encoding="utf-8")
        return tmp_path / "job.toml"

    return write


def test_flags_override_the_file_and_the_file_overrides_the_preset(job_file):
    file = job_file("seed = 4\n[search]\npopulation = 50\nmutation = 0.5\n")
    job = make_job(file, preset="paper", population=60, seed=None)
    assert (job.seed, job.search.population, job.search.mutation) == (4, 60, 0.5)
    assert (job.search.generations, job.search.replaced) == (20, 0.25)
    assert job.scoring.same_order == 0 < Job().scoring.same_order


def test_zero_and_empty_are_overrides_too(job_file):
    job = make_job(job_file('topic = "a"\n[search]\ngenerations = 9\n'), generations=0, topic="")
    assert (job.search.generations, job.topic) == (0, "")


def test_a_job_survives_being_saved():
    job = make_job(preset="paper", constraints={"before": [["a", ["b", "c"]]]}, ignore=["x"], textless=["t"])
    assert make_job(**job.model_dump(mode="json")) == job
    assert make_job(job) == job


def test_paths_are_taken_from_the_job_files_folder(job_file, tmp_path):
    job = make_job(job_file('start_plan = "a.yaml"\ntextless = ["b.csv"]\nplugin = "say.py:say"\n'))
    assert (job.start_plan, job.textless) == (tmp_path / "a.yaml", (tmp_path / "b.csv",))
    assert job.plugin == f"{tmp_path}/say.py:say"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 1\n\nsead = 2\n", "job.toml:3: unknown setting 'sead'; did you mean 'seed'?"),
        ("# populaton\n[search]\npopulaton = 9\n", "job.toml:3: unknown setting 'search.populaton'"),
        ("population = 9\n", "job.toml:1: unknown setting 'population'; did you mean 'search.population'?"),
        ("seed = 1\r\n[serch]\r\npopulation = 9\r\n", "job.toml:2: unknown setting 'serch'"),
        (
            "[search]\n\npopulation = 1\n",
            "job.toml:3: search.population: should be greater than or equal to 2",
        ),
        ("[search]\npopulation = true\n", "job.toml:2: search.population: should be"),
        ('[constraints]\nnevr = [\n "a",\n]\n', "job.toml:2: unknown setting 'constraints.nevr'"),
        ('[constraints]\nbefore = [["a", "b"], ["b", "a"]]\n', "job.toml:1: constraints: contradictory"),
        ("search = 3\n", "job.toml:1: search: should be a table"),
        ('cluster = "there"\n', "job.toml:1: cluster: 'there' is not local, auto or HOST:PORT"),
        ("seed = 1\nseed 2\n", "job.toml:2: not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_line(job_file, text, message):
    with pytest.raises(PlansmithError) as error:
        make_job(job_file(text))
    assert message in str(error.value)


def test_a_bad_flag_is_not_blamed_on_the_file(job_file):
    with pytest.raises(PlansmithError, match=r"^search\.population: should be greater"):
        make_job(job_file("[search]\npopulation = 50\n"), population=0)


def test_a_missing_job_file(tmp_path):
    with pytest.raises(PlansmithError, match="absent.toml: no such file"):
        make_job(tmp_path / "absent.toml")


def test_every_flag_is_a_setting_and_every_way_of_reading_has_a_flag():
    assert set(READING) == set(type(Job().reading).model_fields)
    assert {*SEARCHING, *TAGGING} <= {*Job.model_fields, "generations", "population"}


def test_the_help_gives_the_cap_on_generations():
    assert f"at most {Job().search.most_generations}." in Generations.__metadata__[0].help
