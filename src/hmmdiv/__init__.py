"""GMM-HMM phone models and the Average Divergence Distance between them."""

import lazy_loader

# The public names are listed in __init__.pyi and imported on first use.
_public_name, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    return _public_name(name)
