# The public names. lazy-loader reads this file, and imports each on first use.
from .api.assessment import assess as assess
from .api.capacity import classes as classes
from .api.capacity import dimension as dimension
from .api.capacity import finite_class as finite_class
from .api.capacity import growth as growth
from .api.capacity import realizable_class as realizable_class
from .api.capacity import vc_dimension as vc_dimension
from .api.census import census as census
from .api.certification import certify as certify
from .api.counting import count_labelings as count_labelings
from .api.guarantees import growth_class as growth_class
from .api.guarantees import risk_bound as risk_bound
from .api.guarantees import sample_size as sample_size
from .api.hadamard import hadamard as hadamard
from .api.hadamard import hadamard_constructions as hadamard_constructions
from .api.measures import profile as profile
from .api.measures import rademacher as rademacher
from .api.measures import shattered_sets as shattered_sets
from .api.records import records as records
from .api.verification import verify as verify
from .errors import InputError as InputError
from .errors import NotExactError as NotExactError
from .results.assessment import Assessment as Assessment
from .results.capacity import Dimension as Dimension
from .results.capacity import Growth as Growth
from .results.census import Census as Census
from .results.certification import Certification as Certification
from .results.count import Count as Count
from .results.growth_table import GrowthTable as GrowthTable
from .results.guarantees import RiskBound as RiskBound
from .results.guarantees import SampleSize as SampleSize
from .results.verification import Verification as Verification

__version__: str
