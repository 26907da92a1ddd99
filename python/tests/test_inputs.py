"""Texts come in many containers, and mistakes get a message."""

import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

from newsclust import NewsClust

CONTAINERS = {
    "tuple": tuple,
    "generator": lambda texts: (text for text in texts),
    "dict values": lambda texts: dict(enumerate(texts)).values(),
    "object array": lambda texts: np.array(texts, dtype=object),
    "string array": lambda texts: np.array([text or "" for text in texts]),
    "array of one column": lambda texts: np.array(texts, dtype=object)[:, None],
    "series": lambda texts: pd.Series(texts, index=range(len(texts), 0, -1)),
    "nullable series": lambda texts: pd.Series(texts, dtype="string"),
    "categorical series": lambda texts: pd.Series(texts, dtype="category"),
    "frame of one column": lambda texts: pd.DataFrame({"text": texts}),
    "arrow array": pa.array,
    "arrow chunks": lambda texts: pa.chunked_array([texts[:9], texts[9:]]),
    "arrow table": lambda texts: pa.table({"text": texts}),
}


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
def test_every_container_gives_the_result_of_a_list(texts, container):
    texts = [None, *texts]
    expected, model = NewsClust(5).fit_transform(texts), NewsClust(5)
    assert model.fit_transform(container(texts)).tolist() == expected.tolist()
    assert model.predict(container(texts)).tolist() == model.labels_.tolist()


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
def test_every_container_gives_the_labels_of_a_list(texts, labels, container):
    labels = [None, *labels[1:]]
    assert NewsClust(5).fit(texts, container(labels)).outcome_ == NewsClust(5).fit(texts, labels).outcome_


def test_a_column_with_no_text_at_all_is_unassigned(texts):
    model, nothing = NewsClust(5).fit(texts), pd.Series([np.nan, np.nan])
    for column in nothing, nothing.to_numpy(), nothing.to_frame():
        assert model.predict(column).tolist() == [-1, -1]


def test_a_generator_may_be_tied_to_its_thread(texts):
    database = sqlite3.connect(":memory:")
    database.execute("create table news (text)")
    database.executemany("insert into news values (?)", [(text,) for text in texts])
    rows = database.execute("select text from news")
    assert NewsClust(5).fit_predict(text for (text,) in rows).tolist() == NewsClust(5).fit_predict(texts).tolist()
    database.close()


def test_an_error_in_a_generator_comes_through_unchanged(texts):
    def broken():
        yield from texts * 20
        raise ValueError("k went --missing")

    model = NewsClust(5)
    with pytest.raises(ValueError, match="^k went --missing$"):
        model.fit(broken())
    assert not hasattr(model, "labels_")


def test_a_lone_surrogate_is_a_stray_byte(texts):
    assert NewsClust(5).fit([texts[0] + " \udce9", *texts[1:]]).inertia_ == NewsClust(5).fit(texts).inertia_
    names = ["caf\udce9"] * len(texts)
    cluster = NewsClust(1).fit(texts, names, ids=names).outcome_["clusters"][0]
    assert (cluster["examples"][0], cluster["label_counts"]) == ("caf?", {"caf?": len(texts)})


def test_a_matrix_with_unsorted_and_repeated_entries_is_summed_and_left_alone():
    untidy = sparse.csr_array(([1, 2, 1, 3, 1, 1], [2, 0, 2, 1, 3, 0], [0, 3, 5, 6]), shape=(3, 4))
    tidy = sparse.csr_array(untidy.toarray())
    assert NewsClust(2).fit(untidy).distances_.tolist() == NewsClust(2).fit(tidy).distances_.tolist()
    assert untidy.indices.tolist() == [2, 0, 2, 1, 3, 0]


def test_a_fill_value_is_at_a_finite_distance():
    assert NewsClust(2).fit([[0.0], [1.0]]).transform([[1e36]]) == pytest.approx(np.full((1, 2), 1e36))


def test_points_may_lie_in_memory_in_any_way():
    points = np.random.default_rng(0).random((30, 3))
    unaligned = np.frombuffer(b"1" + points.tobytes(), offset=1).reshape(points.shape)
    for X in unaligned, np.asfortranarray(points), points.astype(">f8"), np.repeat(points, 2, axis=1)[:, ::2]:
        assert NewsClust(5).fit(X).distances_.tolist() == NewsClust(5).fit(points).distances_.tolist()


@pytest.mark.parametrize(
    ("X", "error", "message"),
    [
        ("one article", TypeError, r"one string.*\[text\]"),
        (b"one article", TypeError, "not bytes"),
        (None, TypeError, "not NoneType"),
        (Path("news"), TypeError, "is a path"),
        ({"a": "one article"}, TypeError, "values"),
        (["one", b"two"], TypeError, "text 1 is bytes.*decode"),
        (["one", 2.5], TypeError, r"text 1 is float \(2.5\)"),
        (pd.Series([1, 2]), TypeError, "text 0 is int"),
        ([["split", "words"]], TypeError, "text 0 is list.*join"),
        (pd.DataFrame({"title": ["a"], "body": ["b"]}), TypeError, r"columns \['title', 'body'\]"),
        (pd.DataFrame({"id": [1], "body": ["b"]}), TypeError, r"columns \['id', 'body'\]"),
        (np.array([[1, "b"]], dtype=object), ValueError, "could not convert"),
        ([], ValueError, "0 documents"),
        ([None, "the"], ValueError, "usable word"),
        (["rain falls", "prices rise"], ValueError, "n_clusters is 5, but only 2"),
        (["word " * 3_400_000], ValueError, "text 0 has 17000000 bytes.*16 MiB"),
        (sparse.csr_array([[1, -1]]), ValueError, "counts must be from 0"),
    ],
)
def test_a_wrong_input_is_named(X, error, message):
    with pytest.raises(error, match=message):
        NewsClust(5).fit(X)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n_clusters": 0}, "^n_clusters is 0"),
        ({"n_clusters": -1}, "^n_clusters cannot be -1"),
        ({"n_clusters": 2.5}, "^n_clusters cannot be 2.5"),
        ({"n_clusters": "many"}, "^n_clusters cannot be 'many'"),
        ({"stories": "yes"}, '^stories cannot be "yes"'),
        ({"story_days": -1}, "^story_days cannot be -1"),
        ({"story_similarity": 2}, "^story_similarity is 2"),
        ({"date_format": "european"}, "^date_format cannot be.*day-first"),
        ({"topics": ["sport"]}, "^topics must be a dict"),
        ({"topics": {"Sport": "goal"}}, r"^topics\['Sport'\] must be a list"),
        ({"topics": {"Sport": ["goal"]}}, "^topics is one topic.*larger n_clusters"),
        ({"random_state": -1}, "^random_state cannot be -1"),
        ({"n_init": 0}, "^n_init is 0"),
        ({"tol": -1.0}, "^tol is -1"),
        ({"tol": float("nan")}, "^tol cannot be nan"),
        ({"init": "best"}, "^init cannot be.*voted"),
        ({"init": np.eye(5)}, "^init cannot be"),
        ({"language": "klingon"}, "unknown language"),
        ({"stop_words": "english"}, "list of words.*built in"),
        ({"min_df": 2.0}, "a float is a share"),
        ({"min_df": 1000}, "lower min_df or raise max_df"),
        ({"n_jobs": 0}, "^n_jobs is 0"),
    ],
)
def test_a_wrong_parameter_is_named_at_fit(texts, parameters, message):
    model = NewsClust(**parameters)
    with pytest.raises(ValueError, match=message):
        model.fit(texts)


@pytest.mark.parametrize("container", [list, iter])
@pytest.mark.parametrize("name", ["y", "ids", "dates", "sources", "urls", "start"])
def test_a_list_of_the_wrong_length_is_refused(texts, container, name):
    with pytest.raises(ValueError, match=f"{name} has 3 entries, but there are {len(texts)} documents"):
        NewsClust(5).fit(container(texts), **{name: [0, 1, 2]})


def test_a_model_refuses_another_kind_of_input(texts):
    with pytest.raises(ValueError, match="fitted on articles, but this input is a matrix"):
        NewsClust(5).fit(texts).predict(sparse.eye_array(3))
