package dev.patchbay.protocol.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BudgetTest {

  @Test
  void takesOnlyWhatFitsUnlessItIsInMemoryAlready() throws Exception {
    Budget budget = new Budget(10);
    assertThat(budget.tryTake(10)).isTrue();
    assertThat(budget.tryTake(1)).isFalse();
    assertThat(budget.exceeded()).isFalse();
    budget.take(1);
    assertThat(budget.exceeded()).isTrue();
  }

  @Test
  void aRefusalNeverShowsAsAnExcess() throws Exception {
    Budget budget = new Budget(10);
    Thread greedy =
        Thread.ofPlatform()
            .start(() -> IntStream.range(0, 2_000_000).forEach(i -> budget.tryTake(11)));
    boolean exceeded = false;
    while (greedy.isAlive()) {
      exceeded |= budget.exceeded();
    }
    assertThat(exceeded).isFalse();
  }
}
