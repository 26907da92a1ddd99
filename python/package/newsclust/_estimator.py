"""The scikit-learn estimator."""

import json
from collections.abc import Collection, Iterable, Mapping, Sized
from os import PathLike
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from newsclust import _core, _data, _results, _settings
from newsclust._results import Prediction

Auto: TypeAlias = Literal["auto"]
Path: TypeAlias = str | PathLike[str]

# Starting a thread costs about as much as assigning a few articles.
ROWS_FOR_ONE_THREAD = 128


class NewsClust(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Clusters articles into topics: TF-IDF, a voted start, then k-means.

    X is any iterable of strings, a SciPy sparse matrix of counts, or a dense 2-D array of points.
    A missing text, or one with no usable term, is in cluster -1.

    Parameters
    ----------
    n_clusters : int, "auto" or None
        "auto" chooses it, or takes that of a start. None is "auto" unless there are `topics`: then they are all.
    topics : dict, path or None
        Your own topics, as {name: [words and phrases]} or a topics file. They take the first numbers.
    subtopics : bool
        Divides each topic again, as far as it really divides.
    stories : bool
        Also groups the articles that report one event.
    story_similarity, story_days
        How alike the articles of a story must be, from 0 to 1, and the longest gap within one.
    date_format : "day-first", "month-first", "year-first" or None
        For dates such as 01/02/2024, if their column does not show which they are.
    random_state : int, RandomState or None
        An int gives the same clusters as the command's --seed, on any number of threads.
    init : "auto", "voted", "k-means++", "sample" or "range"
        "auto" is "voted" for text and counts, and "k-means++" for points.
    n_init : int or "auto"
        Runs, of which the lowest inertia is kept.
    max_iter, tol, wcss_tol
        A run stops after so many iterations, when the centroids' summed squared movement is below
        `tol`, or when inertia falls by less than the share `wcss_tol`. A tolerance of 0 is off.
    metric : "auto", "cosine" or "euclidean"
        Centroids of unit length, or plain means. "auto" is Euclidean only for points.
    algorithm : "kmeans" or "bisecting"
    split : "best-gain" or "largest-sse"
        Which cluster bisecting splits next.
    merge_to : int or None
        Merges the clusters down to this many, choosing each pair by `merge_by`: "sse" or "nearest".
    language : "auto", an ISO 639-1 code, or None
        Which stems and stop words to use. None uses neither.
    stop_words, user_dict : list of str or None
        Words to ignore besides the built-in ones, and Chinese words to keep whole.
    keep_boilerplate : bool
        Counts the lines that recur across otherwise different articles.
    dedup : bool
        Counts near copies once.
    tf : "sum", "max", "log" or "raw"
    idf : "smooth", "classic", "sklearn" or None
    norm : "l2" or None
    min_df, max_df : int or float
        A count or a share of the documents. "auto" is 2, or 1 below 50 documents.
    n_top_terms : int
    excerpt : int
        Characters of each article in the page.
    warm_start : bool
        Fits again from the present model, so that surviving topics keep their numbers and names.
    n_jobs : int or None
        Threads. None is every core.

    Attributes
    ----------
    labels_, distances_ : ndarray
        Each document's cluster (numbered by falling size, or -1) and its distance to that centroid (or NaN).
    topic_names_ : list of str
    subtopic_names_ : list of list of str
    subtopics_, stories_ : ndarray
        If asked for: each document's subtopic within its cluster (or -1), and its story's id (or None).
    documents_ : dict of ndarray
        Columns for a table: cluster, name, distance, runner_up, and if asked for subtopic and story.
    inertia_, n_iter_, n_clusters_, cluster_sizes_
    cluster_centers_ : ndarray of shape (n_clusters_, columns)
    terms_ : ndarray of str
        For text, the word of each column.
    top_terms_ : list of list of str
        The words that set each cluster apart.
    outcome_ : dict
        The command's JSON without its documents: "summary", "scores", "clusters", "stories", "periods" and so on.
    """

    def __init__(
        self,
        n_clusters: int | Auto | None = None,
        *,
        topics: Mapping[str, Collection[str]] | Path | None = None,
        subtopics: bool = False,
        stories: bool = False,
        story_similarity: float | Auto = "auto",
        story_days: int = 7,
        date_format: Literal["day-first", "month-first", "year-first"] | None = None,
        random_state: int | np.random.RandomState | None = 0,
        init: Literal["auto", "voted", "k-means++", "kmeans++", "sample", "random", "range"] = "auto",
        n_init: int | Auto = "auto",
        max_iter: int = 100,
        tol: float = 1e-6,
        wcss_tol: float = 1e-6,
        metric: Literal["auto", "cosine", "euclidean"] = "auto",
        algorithm: Literal["kmeans", "bisecting"] = "kmeans",
        split: Literal["best-gain", "largest-sse"] = "best-gain",
        merge_to: int | None = None,
        merge_by: Literal["sse", "nearest"] = "sse",
        language: str | None = "auto",
        stop_words: Collection[str] | None = None,
        user_dict: Collection[str] | None = None,
        keep_boilerplate: bool = False,
        dedup: bool = False,
        tf: Literal["sum", "max", "log", "raw"] = "sum",
        idf: Literal["smooth", "classic", "sklearn", "none"] | None = "smooth",
        norm: Literal["l2", "none"] | None = "l2",
        min_df: int | float | Auto = "auto",
        max_df: int | float = 1.0,
        n_top_terms: int = 10,
        excerpt: int = 300,
        warm_start: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.topics = topics
        self.subtopics = subtopics
        self.stories = stories
        self.story_similarity = story_similarity
        self.story_days = story_days
        self.date_format = date_format
        self.random_state = random_state
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.wcss_tol = wcss_tol
        self.metric = metric
        self.algorithm = algorithm
        self.split = split
        self.merge_to = merge_to
        self.merge_by = merge_by
        self.language = language
        self.stop_words = stop_words
        self.user_dict = user_dict
        self.keep_boilerplate = keep_boilerplate
        self.dedup = dedup
        self.tf = tf
        self.idf = idf
        self.norm = norm
        self.min_df = min_df
        self.max_df = max_df
        self.n_top_terms = n_top_terms
        self.excerpt = excerpt
        self.warm_start = warm_start
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        ids: Any = None,
        dates: Any = None,
        sources: Any = None,
        urls: Any = None,
        start: Iterable[Any] | None = None,
    ) -> Self:
        """Clusters X. Each other argument is a column with an entry for each document.

        `y` holds known labels, which only score the result and appear in the reports. `ids` name the
        documents there, and the stories. `dates` give timelines and keep stories apart. `start` has
        cluster numbers, from which the first centroids come.
        """
        earlier = getattr(self, "_model", None) if self.warm_start else None
        settings = self._settings(earlier_k=0 if earlier is None else self.n_clusters_)
        # In a pipeline y is the last step's target, which may have many columns.
        about = _data.about(y if _data.is_column(y) else None, ids, dates, sources, urls, self.date_format)
        data, clusters = self._data(X, about, reset=True), None if start is None else _data.start(start)
        model, documents, found = _core.fit(data, settings, clusters, earlier, _settings.threads(self.n_jobs))

        self._adopt(model)
        self.documents_ = self._columns(documents, story=self.stories, novelty=False)
        self.labels_, self.distances_ = self.documents_["cluster"], self.documents_["distance"]
        outcome = json.loads(found)
        del outcome["documents"], outcome["skipped"]
        copies = outcome.pop("copies")
        self._copies: list[int] = [position for position, *_ in copies]
        outcome["duplicates"] = [pair for _, *pair in copies]
        self._record(outcome, [cluster["size"] for cluster in outcome["clusters"]], about.dates)
        return self

    def fit_transform(self, X: Any, y: Any = None, **fit_parameters: Any) -> NDArray[np.float64]:
        """`fit`, then `transform`."""
        if isinstance(X, Iterable) and not isinstance(X, Sized):
            X = list(X)
        return self.fit(X, y, **fit_parameters).transform(X)

    def fit_predict(self, X: Any, y: Any = None, **fit_parameters: Any) -> NDArray[np.int32]:
        """`fit`, then `labels_`."""
        return self.fit(X, y, **fit_parameters).labels_

    def predict(self, X: Any) -> NDArray[np.int32]:
        """The nearest cluster of each document, or -1."""
        clusters: NDArray[np.int32] = self._place(X)["cluster"]
        return clusters

    def novelty(self, X: Any) -> NDArray[np.float64]:
        """From 0 to 1 for each document, higher for what the model has not seen, and the same alone as in a batch."""
        self._fitted()
        if self._input == "points":
            raise ValueError("novelty needs texts or counts, and the model was fitted on points; use transform")
        novelties: NDArray[np.float64] = self._place(X)["novelty"]
        return novelties

    def assign(
        self, X: Any, *, ids: Any = None, dates: Any = None, sources: Any = None, stories: bool | None = None
    ) -> Prediction:
        """All that the command's `predict` says of new documents, in one pass over them.

        `stories` groups them among themselves; by default, if this estimator's parameter does.
        """
        model, stories = self._fitted(), self.stories if stories is None else stories
        grouping = {"stories": stories, "story_similarity": self.story_similarity, "story_days": self.story_days}
        about = _data.about(None, ids, dates, sources, None, self.date_format)
        documents, found = model.predict(self._data(X, about), _settings.to_json(grouping), self._threads_for(X))
        rest = json.loads(found)
        _results.warn(rest, about.dates, stacklevel=2)
        columns = self._columns(documents, story=stories, novelty=self._input != "points")
        return Prediction(columns, rest["new_terms"], rest["stories"])

    def transform(self, X: Any) -> NDArray[np.float64]:
        """The Euclidean distance from each document to each centroid. One with no usable term is at the origin."""
        return self._distances(X)

    def score(self, X: Any, y: Any = None) -> float:
        """The inertia of X, negated so that more is better. A document with no usable term is at the origin."""
        return -float(np.sum(self._distances(X).min(axis=1) ** 2))

    def evaluate(self, y: Any, X: Any = None) -> dict[str, float]:
        """Purity, NMI and ARI against the labels y: of the fit, or of the predictions for X.

        Documents with no cluster or no label are left out, as are the near copies of the fit.
        """
        self._fitted()
        if X is None and not hasattr(self, "labels_"):
            raise ValueError("this model does not hold the documents of its fit; pass the texts as X")
        clusters, labels = self.labels_.copy() if X is None else self.predict(X), _data.cells(y, "y")
        if X is None:
            clusters[self._copies] = -1
        _data.check_lengths(len(clusters), {"y": len(labels)})
        pairs = zip(clusters.tolist(), labels, strict=True)
        scores = _core.agreement([(cluster, label) for cluster, label in pairs if cluster >= 0 and label is not None])
        if scores is None:
            raise ValueError("no document has both a cluster and a label")
        return dict(zip(("purity", "nmi", "ari"), scores, strict=True))

    def sweep(self, X: Any, n_clusters: range = range(2, 16)) -> dict[str, Any]:
        """Compares numbers of clusters, leaving this estimator as it is: {"suggested": [...], "runs": [...]}."""
        if not isinstance(n_clusters, range) or n_clusters.step != 1 or not n_clusters or n_clusters.start < 1:
            raise ValueError(f"n_clusters is {n_clusters!r}; it must be a range from 1 or more, such as range(2, 16)")
        data, threads = NewsClust()._data(X, reset=True), _settings.threads(self.n_jobs)
        sweep: dict[str, Any] = json.loads(_core.sweep(data, self._settings(), n_clusters[0], n_clusters[-1], threads))
        return sweep

    @property
    def cluster_centers_(self) -> NDArray[np.float64]:
        """Made anew at each use, since the model itself keeps its centroids sparse."""
        return self._fitted().centroids().reshape(self.n_clusters_, -1)

    @property
    def terms_(self) -> NDArray[np.object_]:
        terms = self._fitted().terms()
        if terms is None:
            raise AttributeError("terms_ exists only after a fit of texts")
        return np.array(terms, dtype=object)

    @property
    def subtopics_(self) -> NDArray[np.int32]:
        return self._column("subtopic", "subtopics")

    @property
    def stories_(self) -> NDArray[np.object_]:
        return self._column("story", "stories")

    def save(self, path: Path) -> None:
        """Writes the model file that `load` and the command's `predict` read."""
        self._fitted().save(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Opens a model file, with the parameters of its fit."""
        model = _core.Model.load(path)
        return cls(**_settings.from_model(json.loads(model.describe())["parameters"]))._adopt(model)

    def save_topics(self, path: Path) -> None:
        """Writes the topics as a file to edit and give to `topics`."""
        self._fitted().write("topics", path, 1)

    def write_html(self, path: Path) -> None:
        """Writes the report as one self-contained page."""
        self._fitted().write("html", path, _settings.threads(self.n_jobs))

    def write_plot(self, path: Path) -> None:
        """Writes a map of the clusters as SVG."""
        self._fitted().write("svg", path, _settings.threads(self.n_jobs))

    def write_json(self, path: Path) -> None:
        """Writes the command's JSON."""
        self._fitted().write("json", path, 1)

    def write_csv(self, path: Path) -> None:
        """Writes the command's CSV."""
        self._fitted().write("csv", path, 1)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.string = True
        return tags

    def _fitted(self) -> _core.Model:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self._model

    def _settings(self, earlier_k: int = 0) -> str:
        return _settings.to_json(self.get_params(deep=False), earlier_k)

    def _place(self, X: Any) -> dict[str, Any]:
        return self._fitted().predict(self._data(X), "{}", self._threads_for(X))[0]

    def _distances(self, X: Any) -> NDArray[np.float64]:
        return self._fitted().distances(self._data(X), self._threads_for(X)).reshape(-1, self.n_clusters_)

    def _columns(self, documents: dict[str, Any], story: bool, novelty: bool) -> _results.Columns:
        return _results.columns(documents, self.topic_names_, subtopic=self._is_divided, story=story, novelty=novelty)

    def _column(self, name: str, parameter: str) -> NDArray[Any]:
        self._fitted()
        if name not in getattr(self, "documents_", ()):
            raise AttributeError(f"{parameter}_ needs a fit with {parameter}=True; for a loaded model, use assign")
        return self.documents_[name]

    def _adopt(self, model: _core.Model) -> Self:
        about = json.loads(model.describe())
        self._model: _core.Model = model
        self._input: str = about["input"]
        self._is_divided: bool = about["parameters"]["subtopics"]
        self.topic_names_: list[str] = about["names"]
        self.subtopic_names_: list[list[str]] = [[part["name"] for part in parts] for parts in about["subtopics"]]
        self.top_terms_: list[list[str]] = [[term["term"] for term in terms] for terms in about["top_terms"]]
        self.n_clusters_ = self._n_features_out = len(self.top_terms_)
        if self._input == "corpus":
            for name in ("n_features_in_", "feature_names_in_"):
                self.__dict__.pop(name, None)
        else:
            self.n_features_in_: int = about["columns"]
            if about["column_names"] and not hasattr(self, "feature_names_in_"):
                self.feature_names_in_ = np.array(about["column_names"], dtype=object)
        return self

    def _record(self, outcome: dict[str, Any], sizes: list[int], dates: list[str | None] | None = None) -> None:
        self.outcome_ = outcome
        self.inertia_: float = outcome["summary"]["wcss"]
        self.n_iter_: int = outcome["summary"]["iterations"]
        self.cluster_sizes_ = np.array(sizes)
        _results.warn(outcome, dates, stacklevel=3)

    def _data(self, X: Any, about: _data.About | None = None, reset: bool = False) -> _data.Data:
        about = about or _data.About()
        lengths = about.lengths()
        if issparse(X):
            _data.refuse_others(lengths, ("y",), "the rows of a matrix")
            X = validate_data(self, X, reset=reset, accept_sparse="csr")
            _data.check_lengths(X.shape[0], lengths)
            return _data.Data(_data.matrix(X), about)
        if _data.is_numeric(X):
            _data.refuse_others(lengths, ("y", "ids"), "points")
            X = validate_data(self, X, reset=reset, dtype=np.float64, order="C")
            _data.check_lengths(len(X), lengths)
            columns = list(map(_data.name, getattr(self, "feature_names_in_", ()))) or None
            return _data.Data(np.require(X, requirements="A"), about, columns)
        texts = _data.texts(X)
        if isinstance(texts, Sized):
            _data.check_lengths(len(texts), lengths)
        return _data.Data(_data.batches(texts, lengths), about)

    def _threads_for(self, X: Any) -> int:
        shape = getattr(X, "shape", None) or (len(X) if isinstance(X, Sized) else np.inf,)
        return 1 if shape[0] <= ROWS_FOR_ONE_THREAD else _settings.threads(self.n_jobs)
