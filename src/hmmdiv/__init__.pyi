from .divergence.public import average_divergence as average_divergence
from .divergence.public import divergence_matrix as divergence_matrix
from .divergence.public import global_divergence as global_divergence
from .divergence.public import separability as separability
from .errors import InputError as InputError
from .errors import MisfitWarning as MisfitWarning
from .features.cepstra import mfcc as mfcc
from .interchange.hmmlearn_models import from_hmmlearn as from_hmmlearn
from .model.hmm import Hmm as Hmm
from .model.model_set import ModelSet as ModelSet
from .recognizer.loading import load_models as load_models
from .recognizer.loading import save_models as save_models
from .recognizer.public import Recognizer as Recognizer
from .study.launch import run_study as run_study
from .study.results import Results as Results
from .study.results import load_results as load_results
from .training.public import train as train
from .uses.other_corpus import score as score
from .uses.phone_maps import merge_phones as merge_phones
from .uses.phone_maps import nearest_phones as nearest_phones
from .uses.variants import pronunciation_variants as pronunciation_variants
from .uses.vocabulary import choose_vocabulary as choose_vocabulary
from .uses.vocabulary import word_divergences as word_divergences

__version__: str
