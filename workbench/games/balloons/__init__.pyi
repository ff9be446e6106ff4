from .engine.timeline import scenes as scenes
from .studies.bot_study import study as study
from .studies.long_game import long_game as long_game
from .view.records import Records as Records
from .view.stills import landings as landings
from .view.stills import neighbours as neighbours
from .view.stills import storyboard as storyboard
