#include <gtest/gtest.h>

#include "simulator/ptx/body.hpp"

namespace cudalab {
namespace {

/// The statements that the kernel would still need without its printf, which comes between `before` and `after`.
std::string needed(const std::string& before, const std::string& after) {
  const ptx::Module module(R"(.version 8.0 .target sm_75 .address_size 64
.entry k(.param .u64 data) {
.local .align 8 .b8 depot[64];
.reg .b64 %data, %local, %generic, %buffer; .reg .b32 %shown, %x; .reg .pred %p;
ld.param.u64 %data, [data]; mov.u64 %local, depot; cvta.local.u64 %generic, %local;
)" + before + R"(
add.u64 %buffer, %generic, 32; st.local.u32 [%local+32], %shown;
{ .param .b64 text; .param .b64 values; .param .b32 result;
st.param.b64 [text], 0; st.param.b64 [values], %buffer; call.uni (result), vprintf, (text, values); }
)" + after + "\n}");
  std::string text;
  for (const ptx::Statement& statement : ptx::parse_body(module, module.functions().begin()->second).statements) {
    if (!statement.only_prints && !statement.inserted) text += statement.spelling() + " ";
  }
  return text;
}

TEST(Printing, OwnsALoadThatOnlyItUses) {
  EXPECT_EQ(needed("ld.global.u32 %shown, [%data]; ld.global.s32 %x, [%data+4];", "st.global.s32 [%data+8], %x;"),
            "ld.param.u64 ld.global.s32 st.global.s32 ");
}

TEST(Printing, DoesNotOwnALoadThatAlsoLeadsToAResult) {
  EXPECT_EQ(needed("ld.global.u32 %shown, [%data];", "st.global.u32 [%data+8], %shown;"),
            "ld.param.u64 ld.global.u32 st.global.u32 ");
}

TEST(Printing, OwnsABranchOnlyIfItSkipsNothingElse) {
  const std::string test = "ld.global.u32 %shown, [%data]; setp.eq.u32 %p, %shown, 0; @%p bra skip;";
  EXPECT_EQ(needed(test, "skip: ret;"), "ret ");
  EXPECT_EQ(needed(test, "st.global.u32 [%data], 1; skip: ret;"),
            "ld.param.u64 ld.global.u32 setp.eq.u32 bra st.global.u32 ret ");
}

TEST(Printing, DoesNotOwnAStoreToALocalArray) {
  EXPECT_EQ(needed("ld.global.u32 %shown, [%data]; st.local.u32 [%local], %shown;", ""),
            "ld.param.u64 mov.u64 ld.global.u32 st.local.u32 ");
}

}  // namespace
}  // namespace cudalab
