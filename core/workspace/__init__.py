"""What users keep and fetch: loci, meetings, studies, public sources, the atlas, and search over them."""

from locuslens.core.workspace import atlas, registry
from locuslens.core.workspace.atlas import TRAITS, Landmark
from locuslens.core.workspace.bundle import pack, unpack
from locuslens.core.workspace.drafts import Draft
from locuslens.core.workspace.folder import Workspace, scratch_folder
from locuslens.core.workspace.library import find_dataset
from locuslens.core.workspace.loci import GIVEN_FILES, samples
from locuslens.core.workspace.meetings import (
    DECISIONS,
    LONGEST_NOTE,
    LONGEST_TITLE,
    Conflict,
    Meeting,
    Meetings,
    SavedView,
)
from locuslens.core.workspace.references import regulation_of, with_references
from locuslens.core.workspace.registry import locus_key, studies, studies_folder
from locuslens.core.workspace.saving import LocusPlan, PanelFile, TraitFile, write_locus
from locuslens.core.workspace.search import holds, mentions, variant_called

__all__ = [
    "DECISIONS",
    "GIVEN_FILES",
    "LONGEST_NOTE",
    "LONGEST_TITLE",
    "TRAITS",
    "Conflict",
    "Draft",
    "Landmark",
    "LocusPlan",
    "Meeting",
    "Meetings",
    "PanelFile",
    "SavedView",
    "TraitFile",
    "Workspace",
    "atlas",
    "find_dataset",
    "holds",
    "locus_key",
    "mentions",
    "pack",
    "registry",
    "regulation_of",
    "samples",
    "scratch_folder",
    "studies",
    "studies_folder",
    "unpack",
    "variant_called",
    "with_references",
    "write_locus",
]
