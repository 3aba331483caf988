"""Numba's compiler, without work that it need not do. Each class overrides private hooks.

Were Numba to stop calling one, kernels would be slower to compile or to call, and still right.
"""

from typing import Any

import numpy as np
from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.pythonapi import PythonAPI

from wenheng.core.threads import collector_paused


class _InlinedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A step only runs inside a kernel, so it is made machine code only there."""

    def _optimize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # Keeps a copy.
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = Linkage.available_externally


class _ArrayBoxing(PythonAPI):  # type: ignore[misc]
    """Numba unpickles the class `ndarray` for each array that it returns, at thrice the cost."""

    _constants = None

    def get_env_manager(self, *arguments: Any) -> Any:
        self._constants = super().get_env_manager(*arguments)
        return self._constants

    def serialize_object(self, value: Any) -> Any:
        return value if self._constants and value is np.ndarray else super().serialize_object(value)

    def unserialize(self, stored: Any) -> Any:
        if self._constants and stored is np.ndarray:
            return self._constants.read_const(self._constants.add_const(stored))
        return super().unserialize(stored)


class KernelCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.targetctx = context.subtarget(get_python_api=lambda b: _ArrayBoxing(context, b))
        with collector_paused():
            return super().compile_extra(function)


class StepCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _InlinedLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
