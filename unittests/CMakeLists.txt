find_package(GTest REQUIRED)

add_executable(irwhy-unittests
  AllowListTest.cpp
  ArithmeticTest.cpp
  AttributeMonitorTest.cpp
  CheckTest.cpp
  ConfirmationTest.cpp
  ContentsTest.cpp
  EncodingTest.cpp
  Functions.cpp
  FuzzTest.cpp
  Harness.cpp
  HostFilesTest.cpp
  InterpreterTest.cpp
  LoweringTest.cpp
  MistakesTest.cpp
  Operations.cpp
  RaceTest.cpp
  ReduceTest.cpp
  RefinementTest.cpp
  SupportTest.cpp
  TiersTest.cpp
  TriageTest.cpp
  UndefTest.cpp)
irwhy_configure(irwhy-unittests)
target_compile_definitions(irwhy-unittests PRIVATE IRWHY_TESTS="${PROJECT_SOURCE_DIR}/tests")
# GoogleTest's flags would not match those of the precompiled header.
target_link_libraries(irwhy-unittests PRIVATE
  irwhyFuzz irwhyTriage $<LINK_ONLY:GTest::gtest_main>)
target_include_directories(irwhy-unittests SYSTEM PRIVATE
  $<TARGET_PROPERTY:GTest::gtest,INTERFACE_INCLUDE_DIRECTORIES>)

add_test(NAME unit COMMAND irwhy-unittests --gtest_brief=1)
set_tests_properties(unit PROPERTIES TIMEOUT 600)
