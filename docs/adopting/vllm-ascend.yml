readme_language: any
rules:
  catlass/missing-name: off
builds:
  - paths: [csrc, vllm_ascend]
    dir: .
    command: python -m pip wheel --no-build-isolation --no-deps --wheel-dir dist .
    env: {COMPILE_CUSTOM_KERNELS: "1"}
    wheel: dist/vllm_ascend*.whl
    imports: [vllm_ascend.vllm_ascend_C]
    timeout: 2h
