"""Servers that the tests of this folder share."""

import uuid
from contextlib import closing

import pytest

from tests.cluster.rigs import S3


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
