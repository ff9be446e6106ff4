from .ageing import long_game as long_game
from .bot_study import study as study
from .records import Records as Records
from .stills import landings as landings
from .stills import neighbours as neighbours
from .stills import storyboard as storyboard
from .timeline import scenes as scenes
