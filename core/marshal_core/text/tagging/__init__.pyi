from .tagger import Tagger as Tagger
from .tags import Purport as Purport, Role as Role, Tags as Tags, Verb as Verb
