import pytest

from tests.realizer import corpora


@pytest.fixture(scope="session")
def cabin_realizers():
    return corpora.learn(corpora.cabins())


@pytest.fixture(scope="session")
def cabin_realizer(cabin_realizers):
    return cabin_realizers[0]


@pytest.fixture(scope="session")
def atlas_realizer():
    return corpora.learn(corpora.atlas())[0]
