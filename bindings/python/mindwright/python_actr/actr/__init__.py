"""The ACT-R parts alone, as `python_actr.actr` has them. `Model` and `log` are in the package itself."""

from .._activation import (
    DMAssociate,
    DMBaseLevel,
    DMFixed,
    DMInhibition,
    DMNoise,
    DMSalience,
    DMSpacing,
    DMSpreading,
    MemorySubModule,
)
from .._chunks import Chunk
from .._compilation import PMCompile
from .._faults import HDM
from .._memory import BlendingMemory, Buffer, Memory, Partial
from .._modules import ImaginalModule, Motor, SOSVision, TextOutput, Timer, Vision
from .._productions import ACTR
from .._utility import PMPGC, PMTD, PMNew, PMNoise, PMPGCMixedWeighted, PMPGCSuccessWeighted, ProceduralSubModule

__all__ = [
    "ACTR",
    "HDM",
    "PMPGC",
    "PMTD",
    "BlendingMemory",
    "Buffer",
    "Chunk",
    "DMAssociate",
    "DMBaseLevel",
    "DMFixed",
    "DMInhibition",
    "DMNoise",
    "DMSalience",
    "DMSpacing",
    "DMSpreading",
    "ImaginalModule",
    "Memory",
    "MemorySubModule",
    "Motor",
    "PMCompile",
    "PMNew",
    "PMNoise",
    "PMPGCMixedWeighted",
    "PMPGCSuccessWeighted",
    "Partial",
    "ProceduralSubModule",
    "SOSVision",
    "TextOutput",
    "Timer",
    "Vision",
]
