"""Servers and reference runs that the tests of this folder share."""

import uuid
from contextlib import closing
from functools import cache

import pytest

from tests.cluster import searches
from tests.cluster.rigs import S3, Cluster


@pytest.fixture(scope="session")
def s3():
    with closing(S3()) as server:
        yield server


@pytest.fixture
def s3_url(s3, monkeypatch):
    """A new location on the S3 server, which this process and its children can reach."""
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    monkeypatch.delenv("AWS_ENDPOINT_URL_S3", raising=False)
    for name, value in s3.environment.items():
        monkeypatch.setenv(name, value)
    return f"s3://runs/{uuid.uuid4().hex}"


@pytest.fixture(scope="module")
def cluster(s3, unbroken):
    """A head with two CPUs, which can reach the S3 server."""
    with closing(Cluster(cpus=2, environment=s3.environment)) as started:
        yield started


@pytest.fixture(scope="session")
def briefings(tmp_path_factory):
    return searches.write_corpus(tmp_path_factory.mktemp("corpus") / "briefings.jsonl")


@pytest.fixture(scope="session")
def unbroken(briefings, tmp_path_factory):
    """The plan and history of a one-process run of so many generations."""

    @cache
    def outcome(generations, **settings):
        return searches.unbroken(briefings, tmp_path_factory.mktemp("unbroken"), generations, **settings)

    outcome(1)  # Compiles the kernels once, for all the processes to come.
    return outcome
