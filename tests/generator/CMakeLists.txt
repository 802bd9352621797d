add_test(NAME generator.current COMMAND python3 -B ${PROJECT_SOURCE_DIR}/bindings/generator --check)
