readme_language: any
builds:
  - paths: ["src/**/ascend/custom*"]
    env: {BUILD_DIR: build}
    library: "**/libascend_kernel.so"
