"""What a scikit-learn user would run to sort texts into topics."""

from wenheng.text.language.script import is_chinese


def tf_idf(texts: list[str]):
    import rjieba
    from sklearn.feature_extraction.text import TfidfVectorizer

    def words(text: str) -> list[str]:
        return [word for word in rjieba.cut(text.lower()) if word.isalnum()]

    cutting = {"analyzer": words} if is_chinese(texts) else {"stop_words": "english"}
    return TfidfVectorizer(min_df=2, sublinear_tf=True, **cutting).fit_transform(texts)


def k_means(vectors, count: int):
    from sklearn.cluster import KMeans

    return KMeans(count, n_init=3, random_state=0).fit_predict(vectors)


def nmf(vectors, count: int):
    from sklearn.decomposition import NMF

    return NMF(count, init="nndsvd", random_state=0).fit_transform(vectors).argmax(axis=1)
