"""Names, the user's topics, subtopics, stories, dates and novelty, on the dated sample."""

import datetime
import json
import pickle
import random
import warnings

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from sklearn.base import clone

from newsclust import NewsClust

SAMPLE = ROOT / "corpus" / "news.csv"
DESKS = {"Sport": ["league", "goal", "striker", "cup final"], "Economy": ["inflation", "interest rates"]}


@pytest.fixture(scope="module")
def news():
    """Its index is not its positions, as after a filter or a join."""
    table = pd.read_csv(SAMPLE, parse_dates=["date"]).set_index("id", drop=False)
    return table.assign(text=table.title + "\n" + table.text)


@pytest.fixture(scope="module")
def model(news):
    return NewsClust(5, stories=True).fit(news.text, ids=news.id, dates=news.date, sources=news.source, urls=news.url)


@pytest.fixture(scope="module")
def before_the_flood(news):
    return news[news.date < "2026-04-12"]


def test_a_fit_with_dates_sources_and_stories_is_the_commands(model, command, tmp_path):
    expected = command("--corpus", SAMPLE, "-k", 5, "--stories")
    model.write_json(tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == expected
    assert model.topic_names_ == [cluster["name"] for cluster in expected["clusters"]]
    assert model.stories_.tolist() == [document["story"] for document in expected["documents"]]
    assert (model.outcome_["stories"], model.outcome_["periods"]) == (expected["stories"], expected["periods"])


def test_a_table_gets_topic_story_and_novelty(model, news):
    table = news.assign(**model.documents_, novelty=model.novelty(news.text))
    assert table.name.tolist() == [model.topic_names_[cluster] for cluster in table.cluster]
    assert table.story[["n15", "n16", "n17"]].tolist() == ["n15"] * 3
    assert pd.isna(table.story["n41"])
    assert table.novelty.between(0, 1).all() and (table.runner_up != table.cluster).all()


def test_timelines_and_sources_add_up_and_the_flood_is_rising(model, news):
    clusters = model.outcome_["clusters"]
    for cluster in clusters:
        assert sum(cluster["timeline"]) == cluster["size"]
        assert cluster["source_counts"] == news.source[model.labels_ == cluster["id"]].value_counts().to_dict()
    assert clusters[model.labels_[news.index.get_loc("n52")]]["trend"] == "rising"


def test_new_articles_get_what_the_commands_predict_gives(news, before_the_flood, command, tmp_path):
    model = NewsClust(4).fit(before_the_flood.text)
    model.save(tmp_path / "model")
    expected = command("predict", "--model", tmp_path / "model", SAMPLE, "--stories")
    found = model.assign(news.text, ids=news.id, dates=news.date, sources=news.source, stories=True)
    assert (found.stories, found.new_terms) == (expected["stories"], expected["new_terms"])
    for column in "story", "novelty":
        assert found.documents[column].tolist() == [document[column] for document in expected["documents"]]
    assert "story" not in model.assign(news.text).documents


def test_novelty_is_the_same_alone_and_highest_for_an_unseen_subject(news, before_the_flood):
    model = NewsClust(4).fit(before_the_flood.text)
    novelty = pd.Series(model.novelty(news.text), news.index)
    assert [model.novelty([text])[0] for text in news.text] == novelty.tolist()
    assert novelty[["n51", "n52", "n53"]].min() > novelty[["n47", "n49", "n57"]].max()
    assert model.novelty(["zzyzx", None]).tolist() == [1, 1]


def test_new_terms_name_an_unseen_subject(texts, news):
    found = NewsClust(5).fit(texts).assign(news.text[news.date >= "2026-04-19"])
    assert any(new["term"].startswith("flood") for new in found.new_terms[:3])


def test_a_refit_says_which_topic_is_new_and_keeps_the_others_names(news, before_the_flood):
    model = NewsClust(4, warm_start=True).fit(before_the_flood.text)
    names = model.topic_names_
    model.set_params(n_clusters=5).fit(news.text)
    assert [cluster["new"] for cluster in model.outcome_["clusters"]] == [False] * 4 + [True]
    assert (model.topic_names_[:4], model.outcome_["gone"]) == (names, [])
    assert model.labels_[news.index.get_loc("n52")] == 4


def test_the_users_topics_are_all_unless_n_clusters_asks_for_more(news):
    assert NewsClust(topics=DESKS).fit(news.text).topic_names_ == ["Sport", "Economy"]
    for n_clusters in 5, "auto":
        model = NewsClust(n_clusters, topics=DESKS).fit(news.text)
        assert model.n_clusters_ > 2
        assert model.documents_["name"][news.index.get_indexer(["n25", "n01"])].tolist() == ["Sport", "Economy"]


def test_a_topic_that_matches_nothing_warns_and_stays_empty(news):
    with pytest.warns(UserWarning, match="Space"):
        model = NewsClust(topics=DESKS | {"Space": ["zzyzx"]}).fit(news.text)
    assert model.cluster_sizes_[2] == 0
    assert model.transform(news.text).argmin(axis=1).tolist() == model.predict(news.text).tolist()
    assert model.score(news.text) == pytest.approx(-model.inertia_)


def test_saved_topics_can_be_renamed_and_the_names_outlast_saving(model, news, tmp_path):
    path = tmp_path / "topics.txt"
    model.save_topics(path)
    path.write_text(path.read_text(encoding="utf-8").replace(model.topic_names_[0], "第一", 1), encoding="utf-8")
    renamed = NewsClust(topics=path).fit(news.text)
    assert renamed.topic_names_ == ["第一", *model.topic_names_[1:]]
    assert np.mean(renamed.labels_ == model.labels_) > 0.9

    renamed.save(tmp_path / "model")
    loaded = NewsClust.load(tmp_path / "model")
    for copy in loaded, pickle.loads(pickle.dumps(renamed)), clone(loaded).fit(news.text):
        assert copy.assign(news.text).documents["name"].tolist() == renamed.documents_["name"].tolist()


def test_a_bad_topics_file_is_named(news, tmp_path):
    (tmp_path / "topics.txt").write_text("Sport: goal\nEconomy\n")
    with pytest.raises(ValueError, match="topics.txt, line 2: there is no colon"):
        NewsClust(topics=tmp_path / "topics.txt").fit(news.text)
    with pytest.raises(FileNotFoundError, match="absent"):
        NewsClust(topics=tmp_path / "absent").fit(news.text)


def test_subtopics_divide_a_topic_and_a_loaded_model_assigns_them(tmp_path):
    sport, money = "coach season fans trophy stadium captain", "bank inflation shares profit market bond loan budget"
    football, tennis = "goal striker penalty keeper winger derby", "serve racket volley deuce baseline umpire"
    chance, subjects = random.Random(0), [f"{sport} {football}", f"{sport} {tennis}", money]
    texts = [" ".join(chance.choices(subject.split(), k=20)) for subject in subjects for _ in range(80)]
    model = NewsClust(2, subtopics=True).fit(texts)
    assert sorted(map(set, model.subtopics_[:160].reshape(2, 80).tolist()), key=min) == [{0}, {1}]
    for cluster, names in enumerate(model.subtopic_names_):
        assert set(model.subtopics_[model.labels_ == cluster]) == set(range(len(names)) or [-1])

    model.save(tmp_path / "model")
    loaded = NewsClust.load(tmp_path / "model")
    assert loaded.assign(texts).documents["subtopic"].tolist() == model.subtopics_.tolist()
    assert loaded.subtopic_names_ == model.subtopic_names_


def test_what_was_not_asked_for_names_its_parameter(news):
    model = NewsClust(2).fit(news.text)
    for name in "stories", "subtopics":
        with pytest.raises(AttributeError, match=f"{name}=True"):
            getattr(model, f"{name}_")


DATES = {
    "dates": lambda dates: dates.dt.date,
    "zoned times": lambda dates: (dates + datetime.timedelta(hours=23)).dt.tz_localize("-08:00"),
    "array": lambda dates: dates.to_numpy("datetime64[ns]"),
    "table of one column": lambda dates: dates.to_frame(),
    "day-first text": lambda dates: dates.dt.strftime("%d/%m/%Y"),
    "Unix seconds": lambda dates: (dates - pd.Timestamp(0)).dt.total_seconds(),
}


@pytest.mark.parametrize("form", DATES.values(), ids=DATES)
def test_every_form_of_date_gives_the_same_timelines(news, form):
    dates = news.date.mask(news.id == "n05")
    with warnings.catch_warnings(action="error"):
        found, expected = (NewsClust(2).fit(news.text, dates=column).outcome_ for column in (form(dates), dates))
    assert (found["periods"], found["clusters"]) == (expected["periods"], expected["clusters"])
    assert sum(sum(cluster["timeline"]) for cluster in found["clusters"]) == len(news) - 1


def test_dates_that_cannot_be_read_warn(news):
    dates = [f"0{1 + at % 3}/04/2026" for at in range(len(news))]
    with pytest.warns(UserWarning, match="66 dates could be day-first or month-first.*date_format"):
        model = NewsClust(2).fit(news.text, dates=dates)
    assert model.outcome_["periods"] == []
    with pytest.warns(UserWarning, match='Unreadable dates: 1, such as "soon"'):
        model.assign(news.text[:2], dates=["2026-04-01", "soon"])
    periods = NewsClust(2, date_format="day-first").fit(news.text, dates=dates).outcome_["periods"]
    assert periods == ["2026-04-01", "2026-04-02", "2026-04-03"]


def test_points_have_no_dates_stories_or_novelty():
    points = [[0.0], [1.0], [9.0]]
    with pytest.raises(ValueError, match="points have no dates"):
        NewsClust(2).fit(points, dates=["2026-04-01"] * 3)
    with pytest.raises(ValueError, match="stories need articles"):
        NewsClust(2, stories=True).fit(points)
    with pytest.raises(ValueError, match="novelty needs texts"):
        NewsClust(2).fit(points).novelty(points)
