readme_language: any
rules:
  catlass/missing-name: off
builds:
  - paths: [csrc/deepep, python/deep_ep]
    dir: .
    command: bash build.sh -a deepep "$SOC_VERSION"
    wheel: output/deep_ep*.whl
  - paths: [csrc/attentions, python/attentions]
    dir: .
    command: bash build.sh -a attentions
    wheel: output/attentions*.whl
  - paths: [csrc, python/sgl_kernel_npu]
    dir: .
    command: bash build.sh -a kernels "$SOC_VERSION"
    wheel: output/sgl_kernel_npu*.whl
tests:
  - operators: [csrc/deepep]
    command: python tests/python/deepep/test_intranode.py
    devices: 16
    script: true
