from .build_dataset import dataset as dataset
from .build_dataset import load_dataset as load_dataset
from .labelled_positions import Dataset as Dataset
from .odds import Unanswered as Unanswered
from .odds import probabilities as probabilities
