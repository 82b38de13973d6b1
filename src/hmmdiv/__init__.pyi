from .errors import InputError as InputError
from .model.hmm import Hmm as Hmm
from .model.model_set import ModelSet as ModelSet
