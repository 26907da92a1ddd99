"""The estimator behaves as scikit-learn's own do."""

import csv
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score, euclidean_distances, normalized_mutual_info_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.utils.estimator_checks import parametrize_with_checks

from newsclust import NewsClust


@pytest.fixture(scope="module")
def model(texts, labels):
    return NewsClust(5).fit(texts, labels)


@parametrize_with_checks([NewsClust(2)])
def test_scikit_learn_accepts_it(estimator, check):
    check(estimator)


def test_predict_transform_and_score_repeat_the_fit(model, texts):
    distances = model.transform(texts)
    assert model.predict(texts).tolist() == distances.argmin(axis=1).tolist() == model.labels_.tolist()
    assert distances.min(axis=1) == pytest.approx(model.distances_)
    assert model.score(texts) == pytest.approx(-model.inertia_)
    assert model.cluster_sizes_.tolist() == np.bincount(model.labels_).tolist()
    assert [model.predict([text])[0] for text in texts] == model.labels_.tolist()


def test_centers_and_distances_agree_with_numpy(texts):
    counts = CountVectorizer(stop_words="english").fit_transform(texts).toarray()
    frequencies = (counts > 0).sum(axis=0)
    rows = normalize(counts * np.log((len(texts) + 1) / (frequencies + 1)) * (frequencies >= 2))
    model = NewsClust(5).fit(sparse.coo_array(counts))
    centers = normalize([rows[model.labels_ == cluster].sum(axis=0) for cluster in range(5)])
    assert model.cluster_centers_ == pytest.approx(centers, abs=1e-6)
    assert model.transform(sparse.csc_matrix(counts)) == pytest.approx(euclidean_distances(rows, centers), abs=1e-5)


def test_terms_name_the_columns_of_the_centers(model):
    assert model.cluster_centers_.shape == (5, len(model.terms_))
    for center, top_terms in zip(model.cluster_centers_, model.top_terms_, strict=True):
        assert top_terms[0] in model.terms_[np.argsort(-center)[:10]]


def test_a_text_with_no_known_word_has_no_cluster_and_finite_distances(model):
    assert model.predict(["zzyzx", None, ""]).tolist() == [-1, -1, -1]
    assert model.transform(["zzyzx"]) == pytest.approx(np.ones((1, 5)))
    assert (model.predict([]).shape, model.transform([]).shape) == ((0,), (0, 5))


def test_a_text_with_no_known_word_scores_as_at_the_origin(model, texts):
    # Centroids have unit length, so each such text adds 1.
    assert model.score(["zzyzx", None]) == pytest.approx(-2)
    assert model.score([*texts, "zzyzx"]) == pytest.approx(-model.inertia_ - 1)


def test_a_table_of_distances_keeps_the_index_of_a_series(texts):
    column = pd.Series(texts, index=[f"n{number}" for number in range(len(texts))])
    model = NewsClust(5).set_output(transform="pandas")
    assert model.fit_transform(column).index.equals(column.index)
    assert model.transform(column[10:20]).index.equals(column.index[10:20])
    assert model.score(column) == pytest.approx(-model.inertia_)


def test_scores_agree_with_scikit_learn(model, texts, labels):
    scores = model.evaluate(labels)
    assert scores["ari"] == pytest.approx(adjusted_rand_score(labels, model.labels_))
    assert scores["nmi"] == pytest.approx(normalized_mutual_info_score(labels, model.labels_))
    assert scores == pytest.approx({name: model.outcome_["scores"][name] for name in ("purity", "nmi", "ari")})
    assert model.evaluate([*labels, "sport", None], [*texts, None, texts[0]]) == scores


def test_labels_typed_differently_count_as_one_in_every_score(model, texts, labels):
    untidy = [f" {label.title()}" if at % 2 else label for at, label in enumerate(labels)]
    assert model.evaluate(untidy) == model.evaluate(untidy, texts) == model.evaluate(labels)
    for X in texts, CountVectorizer().fit_transform(texts), model.transform(texts):
        assert NewsClust(5).fit(X, untidy).outcome_["scores"] == NewsClust(5).fit(X, labels).outcome_["scores"]


def test_evaluate_counts_near_copies_once_as_the_fit_does(texts, labels):
    texts, labels = texts + texts[:1] * 30, labels + ["reprint"] * 30
    model = NewsClust(5, dedup=True).fit(texts, labels)
    assert model.evaluate(labels).items() <= model.outcome_["scores"].items()
    assert model.labels_.min() == 0


def test_labels_and_threads_do_not_change_the_clusters(model, texts):
    for n_jobs in 1, 3, -1:
        assert NewsClust(5, n_jobs=n_jobs).fit(texts).distances_.tolist() == model.distances_.tolist()


def test_a_pickle_predicts_alike_and_a_clone_is_unfitted(model, texts):
    copy = pickle.loads(pickle.dumps(model))
    assert copy.transform(texts).tolist() == model.transform(texts).tolist()
    assert copy.outcome_ == model.outcome_
    with pytest.raises(NotFittedError):
        clone(model).predict(texts)
    assert not hasattr(clone(model), "cluster_centers_")


def test_it_works_at_either_end_of_a_pipeline(texts, labels):
    last = make_pipeline(CountVectorizer(stop_words="english"), NewsClust(5))
    assert last.fit_predict(texts).tolist() == last.predict(texts).tolist()
    first = make_pipeline(NewsClust(5), LogisticRegression(C=100)).set_output(transform="pandas").fit(texts, labels)
    assert first[-1].feature_names_in_.tolist() == [f"newsclust{cluster}" for cluster in range(5)]
    assert first.score(texts, labels) > 0.5


def test_a_grid_search_runs_in_other_processes(texts):
    search = GridSearchCV(NewsClust(), {"n_clusters": np.array([2, 5])}, cv=2, n_jobs=2, error_score="raise")
    assert len(set(search.fit(texts).best_estimator_.labels_)) == search.best_params_["n_clusters"]


def test_a_warm_start_keeps_the_numbers_of_topics(spliced):
    texts, labels = spliced
    model = NewsClust(5, warm_start=True).fit(texts)
    # Yesterday's smallest topic becomes today's largest.
    today = [text for at, text in enumerate(texts) if model.labels_[at] == 4 or at % 2]
    before = model.predict(today)
    assert np.mean(model.fit_predict(today) == before) > 0.8
    assert model.cluster_sizes_.argmax() == 4


def test_a_run_that_is_cut_short_warns(spliced):
    with pytest.warns(ConvergenceWarning, match="; max_iter allows more"):
        assert NewsClust(5, init="sample", n_init=1, max_iter=1).fit(spliced[0]).n_iter_ == 1


def test_word_lists_reach_the_vocabulary(model, texts):
    word = model.top_terms_[0][0]
    assert word not in NewsClust(5, stop_words={word.upper()}).fit(texts).terms_


def test_reports_name_documents_by_their_ids(texts, labels, tmp_path):
    ids = [f"story-{number}" for number in range(len(texts))]
    model = NewsClust(5).fit(texts, labels, ids=ids)
    model.write_csv(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as rows:
        found = [(row["id"], int(row["cluster"])) for row in csv.DictReader(rows)]
    assert found == list(zip(ids, model.labels_, strict=True))
    model.write_html(tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "story-17" in page and model.top_terms_[0][0] in page
    model.write_plot(tmp_path / "out.svg")
    assert model.topic_names_[0].split(",")[0] in (tmp_path / "out.svg").read_text(encoding="utf-8")


def test_a_loaded_model_says_why_it_has_no_report(model, tmp_path):
    model.save(tmp_path / "model")
    with pytest.raises(ValueError, match="loaded, unpickled or fitted on Spark"):
        NewsClust.load(tmp_path / "model").write_json(tmp_path / "out.json")


def test_files_that_cannot_be_used_raise_the_usual_errors(model, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        NewsClust.load(tmp_path / "absent")
    with pytest.raises(FileNotFoundError, match="folder does not exist"):
        model.save(tmp_path / "absent" / "model")
    model.save(tmp_path / "model")
    (tmp_path / "cut").write_bytes((tmp_path / "model").read_bytes()[:-9])
    with pytest.raises(ValueError, match="truncated"):
        NewsClust.load(tmp_path / "cut")
