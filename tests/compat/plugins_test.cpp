#include <traceevent/event-utils.h>

#include <filesystem>

#include "tep_fixture.hpp"

namespace {

std::string demo_plugin_folder() {
    return std::filesystem::path{DEMO_PLUGIN}.parent_path();
}

TEST_F(Tep, APluginPrintsUntilItIsUnloadedAndTakesOptionsBeforeAndAfterLoading) {
    parse();
    tep_set_flag(tep, TEP_DISABLE_SYS_PLUGINS);
    ASSERT_EQ(tep_add_plugin_path(tep, demo_plugin_folder().data(), TEP_PLUGIN_LAST), 0);
    tep_plugin_add_option("demo:word", "hi");
    tep_plugin_list* plugins = tep_load_plugins(tep);
    tep_print_plugins(&seq, "<", ">", plugins);
    EXPECT_THAT(taken(), testing::HasSubstr("<" DEMO_PLUGIN ">"));
    EXPECT_EQ(info(), "hi demo");
    tep_plugin_add_option("other:loud", nullptr);
    EXPECT_EQ(info(), "hi demo");
    tep_plugin_add_option("loud", "TRUE");
    EXPECT_EQ(info(), "hi demo!");
    tep_plugin_add_option("demo:loud", nullptr);
    EXPECT_EQ(info(), "hi demo");

    char** names = tep_plugin_list_options();
    EXPECT_THAT((std::vector<std::string>{names[0], names[1]}), testing::ElementsAre("demo:loud", "demo:word"));
    tep_plugin_free_options_list(names);
    tep_plugin_print_options(&seq);
    EXPECT_THAT(taken(), testing::HasSubstr("    desc:\tWhat to say\n   value:\thi\n"));

    tep_unload_plugins(plugins, tep);
    EXPECT_EQ(info(), "-5 TX timeout");
    EXPECT_EQ(tep_plugin_list_options(), nullptr);
}

TEST_F(Tep, PluginsCanBeSwitchedOff) {
    tep_add_plugin_path(tep, demo_plugin_folder().data(), TEP_PLUGIN_FIRST);
    tep_set_flag(tep, TEP_DISABLE_PLUGINS);
    EXPECT_EQ(tep_load_plugins(tep), nullptr);
}

TEST(Logging, WritesOnlyTheLevelsThatWereAskedFor) {
    testing::internal::CaptureStderr();
    errno = 0;
    tep_warning("one");
    tep_set_loglevel(TEP_LOG_WARNING);
    tep_warning("two %d", 2);
    tep_info("three");
    tep_set_loglevel(TEP_LOG_CRITICAL);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "libtraceevent: two 2\n");
}

}  // namespace
