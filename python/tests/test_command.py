"""Python and the command are one program."""

import json
import tomllib

import numpy as np
import pandas as pd
import pytest
import scipy.io
from conftest import ROOT, clusters_of
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.feature_extraction.text import CountVectorizer

import newsclust
from newsclust import NewsClust

FIVE = {"n_clusters": 5}


@pytest.mark.parametrize(
    ("parameters", "flags"),
    [
        ({}, ""),
        ({"n_clusters": "auto"}, "-k auto"),
        ({"n_clusters": 7, "random_state": 3}, "-k 7 --seed 3"),
        ({"n_clusters": 8, "merge_to": 4, "merge_by": "nearest"}, "-k 8 --merge-to 4 --merge-by nearest"),
        (FIVE | {"init": "k-means++", "n_init": 3, "tol": 0.1}, "-k 5 --init kmeans++ --restarts 3 --move-tol 0.1"),
        (FIVE | {"algorithm": "bisecting", "split": "largest-sse"}, "-k 5 --algorithm bisecting --split largest-sse"),
        (FIVE | {"tf": "log", "idf": None, "norm": None}, "-k 5 --tf log --idf none --norm none"),
        (FIVE | {"min_df": 0.07, "max_df": 30, "language": None}, "-k 5 --min-df 7% --max-df 30 --language none"),
        (FIVE | {"dedup": True, "metric": "euclidean", "n_top_terms": 3}, "-k 5 --dedup --metric euclidean --top 3"),
        (FIVE | {"subtopics": True}, "-k 5 --subtopics"),
        (FIVE | {"stories": True, "story_similarity": 0.3}, "-k 5 --stories --story-similarity 0.3"),
    ],
)
def test_the_same_texts_and_settings_give_the_commands_json(texts, table, command, tmp_path, parameters, flags):
    NewsClust(**parameters).fit(texts).write_json(tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == command("--corpus", table(texts), *flags.split())


def test_chinese_gives_the_commands_clusters_with_and_without_spaces(chinese, table, command):
    for corpus in chinese, [text.replace(" ", "") for text in chinese]:
        assert NewsClust(5).fit_predict(corpus).tolist() == clusters_of(command("--corpus", table(corpus), "-k", 5))


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT])
def test_a_missing_value_is_an_empty_cell(texts, table, command, missing):
    expected = command("--corpus", table(["", *texts[:50], "", *texts[50:]]), "-k", 5)
    model = NewsClust(5).fit([missing, *texts[:50], missing, *texts[50:]])
    assert model.labels_.tolist() == clusters_of(expected)
    assert model.labels_[0] == model.labels_[51] == -1
    assert model.inertia_ == expected["summary"]["wcss"]


def test_counts_give_the_clusters_of_a_matrix_file(texts, command, tmp_path):
    counts = CountVectorizer(stop_words="english").fit_transform(texts)
    scipy.io.mmwrite(tmp_path / "counts.mtx", counts)
    expected = command("--matrix", tmp_path / "counts.mtx", "-k", 5)
    assert NewsClust(5).fit_predict(counts).tolist() == clusters_of(expected)


def test_a_dense_array_gives_the_clusters_of_a_file_of_points(command, tmp_path):
    points, _ = make_blobs(200, centers=4, random_state=0)
    np.savetxt(tmp_path / "points.txt", points)
    expected, model = command("--points", tmp_path / "points.txt", "-k", 4), NewsClust(4).fit(points)
    assert model.labels_.tolist() == clusters_of(expected)
    assert model.cluster_centers_.tolist() == [cluster["centroid"] for cluster in expected["clusters"]]


def test_a_start_is_the_commands_start(texts, table, command, tmp_path):
    start = np.arange(len(texts)) % 4
    np.savetxt(tmp_path / "start.txt", start, fmt="%d")
    expected = command("--corpus", table(texts), "--start", tmp_path / "start.txt")
    assert NewsClust().fit_predict(texts, start=start).tolist() == clusters_of(expected)


def test_a_sweep_is_the_commands_sweep(texts, table, command):
    expected = command("sweep", "--corpus", table(texts), "-k", "3..6")
    assert {"format": 1, **NewsClust().sweep(texts, range(3, 7))} == expected


def test_both_write_the_same_model_file_and_read_it(texts, command, tmp_path):
    # A model of a table would also hold the names of its text columns.
    ours, theirs, corpus = tmp_path / "ours.model", tmp_path / "theirs.model", ROOT / "corpus" / "english"
    model = NewsClust(5, max_df=0.29).fit(texts)
    model.save(ours)
    command("--corpus", corpus, "-k", 5, "--max-df", "29%", "--save-model", theirs)
    assert ours.read_bytes() == theirs.read_bytes()

    loaded = NewsClust.load(theirs)
    assert loaded.predict(texts).tolist() == clusters_of(command("predict", "--model", ours, corpus))
    assert (loaded.top_terms_, loaded.max_df) == (model.top_terms_, 0.29)
    assert clone(loaded).fit_predict(texts).tolist() == model.labels_.tolist()


def test_every_setting_of_the_command_is_a_parameter(texts, tmp_path):
    NewsClust(5).fit(texts).save(tmp_path / "model")
    sent = json.loads(NewsClust(5)._settings())
    assert sent.keys() == json.loads(NewsClust.load(tmp_path / "model")._model.describe())["parameters"].keys()


def test_the_package_has_the_crates_version():
    assert newsclust.__version__ == tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]


def test_the_names_of_a_tables_columns_outlast_saving_and_guide_a_refit(command, tmp_path):
    table = pd.DataFrame({"x": [9.0, 8, 7, 0, 1], "y": [0.0, 1, 0, 9, 8]})
    swapped, path = table[["y", "x"]], tmp_path / "points.model"
    NewsClust(2).fit(table).save(path)
    swapped.to_csv(tmp_path / "swapped.csv", index=False)
    assert clusters_of(command("predict", "--model", path, tmp_path / "swapped.csv")) == [0, 0, 0, 1, 1]

    loaded = NewsClust.load(path).set_params(warm_start=True)
    assert (loaded.feature_names_in_.tolist(), loaded.predict(table).tolist()) == (["x", "y"], [0, 0, 0, 1, 1])
    with pytest.raises(ValueError, match="same order"):
        loaded.predict(swapped)
    assert loaded.fit(swapped).labels_.tolist() == loaded.predict(swapped).tolist() == [0, 0, 0, 1, 1]
    with pytest.raises(ValueError, match='missing: "x"; extra: "z"'):
        loaded.fit(swapped.rename(columns={"x": "z"}))
