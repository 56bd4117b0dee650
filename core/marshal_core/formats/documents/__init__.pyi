from .original import Excerpt as Excerpt, Role as Role
