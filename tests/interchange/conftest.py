import pytest
from interchange.model_texts import KALDI_PHONES

from hmmdiv import load_models


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Load models from text or bytes, with the small Kaldi model's phones.txt beside them."""
    folder = tmp_path_factory.mktemp("models")
    (folder / "phones.txt").write_text(KALDI_PHONES)

    def load(content, **options):
        path = folder / "my model"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_models(path, **options)

    return load
