# Asks the Python that will load the library where PyTorch and torch_npu are.
find_program(PYTHON_EXECUTABLE NAMES python3 REQUIRED)

execute_process(
    COMMAND ${PYTHON_EXECUTABLE} -c [=[
import sys, torch, torch_npu
print(torch.__path__[0], torch_npu.__path__[0], int(torch.compiled_with_cxx11_abi()), sep=";", file=open(sys.argv[1], "w"), end="")
]=] ${PROJECT_BINARY_DIR}/torch.txt
    COMMAND_ERROR_IS_FATAL ANY)
file(READ ${PROJECT_BINARY_DIR}/torch.txt TORCH_FACTS)
list(POP_FRONT TORCH_FACTS TORCH_DIR TORCH_NPU_DIR TORCH_CXX11_ABI)

add_compile_definitions(_GLIBCXX_USE_CXX11_ABI=${TORCH_CXX11_ABI})
