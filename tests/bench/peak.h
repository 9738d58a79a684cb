// The limit that arithmetic sets: a loop of F32 multiply-adds that never leaves the registers.
#pragma once

namespace foothill::bench {

// Does about so many operations in all, counting two for a multiply-add.
void multiplyAndAdd(double operations, int threads);

}  // namespace foothill::bench
