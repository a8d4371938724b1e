#include "lib/memory/derived.h"

#include "gtest/gtest.h"

namespace codelore::memory {
namespace {

struct Item : Derived {
  using Derived::Charge;
  using Derived::Reserve;
};

class DerivedTest : public testing::Test {
 protected:
  DerivedTest() {
    SetDerivedBudget(0);
    SetDerivedBudget(100);
  }

  std::shared_ptr<int> first_ = std::make_shared<int>();
  std::shared_ptr<int> second_ = std::make_shared<int>();
  std::shared_ptr<int> third_ = std::make_shared<int>();
};

TEST_F(DerivedTest, AnItemLivesAsLongAsItsOwner) {
  const std::weak_ptr<Item> item = Derived::Of<Item>(first_);
  EXPECT_TRUE(Derived::Of<Item>(first_)->Charge(30));
  EXPECT_EQ(Derived::Of<Item>(first_), item.lock());
  first_.reset();
  DropOrphans();
  EXPECT_TRUE(item.expired());
  EXPECT_EQ(DerivedBytes(), 0);
}

TEST_F(DerivedTest, WhatIsNeededEvictsAllButWhatIsHeld) {
  const std::shared_ptr<Item> held = Derived::Of<Item>(first_);
  EXPECT_TRUE(held->Charge(40));
  EXPECT_TRUE(Derived::Of<Item>(second_)->Charge(50));
  EXPECT_TRUE(Derived::Of<Item>(third_)->Charge(20));
  EXPECT_EQ(DerivedBytes(), 60);
  EXPECT_FALSE(held->Charge(70));
  EXPECT_EQ(DerivedBytes(), 110);
}

TEST_F(DerivedTest, WhatOnlySavesTimeEvictsNothingThatWasJustUsed) {
  EXPECT_TRUE(Derived::Of<Item>(first_)->Reserve(60));
  EXPECT_FALSE(Derived::Of<Item>(second_)->Reserve(50));
  EXPECT_FALSE(Derived::Of<Item>(second_)->Reserve(20, 0.75));
  EXPECT_TRUE(Derived::Of<Item>(second_)->Reserve(20));
  EXPECT_EQ(DerivedBytes(), 80);
}

}  // namespace
}  // namespace codelore::memory
