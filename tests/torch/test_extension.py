"""C++ extensions include Foothill's headers beside the copy of the vendor's that the wheel ships."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch_npu
from torch.utils.cpp_extension import include_paths

FOOTHILL = Path(os.environ["ASCEND_HOME_PATH"]) / "include"
WHEEL = Path(torch_npu.__file__).parent / "include"
OURS = ["acl/acl_base_rt.h", "acl/acl.h", "acl/acl_op_compiler.h", "aclnnop/aclnn_mul.h", "hccl/hccl.h"]
THEIRS = ["torch_npu/csrc/core/npu/npu_log.h", "acl/acl_prof.h", "third_party/hccl/inc/hccl/hccl.h"]


@pytest.mark.skipif(bool(os.environ.get("FOOTHILL_SOC")), reason="the same for every chip")
@pytest.mark.parametrize("folders", [(FOOTHILL, WHEEL), (WHEEL, FOOTHILL)], ids=["ours first", "theirs first"])
@pytest.mark.parametrize("headers", [OURS + THEIRS, THEIRS + OURS], ids=["ours included first", "ours included last"])
def test_both_sets_of_headers_compile_together(folders, headers):
    source = "".join(f"#include <{header}>\n" for header in headers)
    source += "bool used = aclrtSetDevice(0) == ACL_SUCCESS && aclnnMul(nullptr, 0, nullptr, nullptr) == 0;"
    paths = [f"-I{folder}" for folder in (*folders, *include_paths(), Path(sys.base_prefix) / "include")]
    command = ["c++", "-std=c++20", "-fsyntax-only", "-fno-diagnostics-show-caret", *paths, "-xc++", "-"]
    run = subprocess.run(command, input=source, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[:4000]
