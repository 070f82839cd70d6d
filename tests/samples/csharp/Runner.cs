// Runs every public static method of the classes whose names end in Tests. `./dev csharp` builds it.
using System;
using System.Linq;
using System.Reflection;

static class Expect {
  public static void True(bool holds, string what) {
    if (!holds) throw new Exception("expected " + what);
  }

  public static void Equal<T>(T actual, T wanted, string what = "a value") => True(
      Equals(actual, wanted), $"{what} to be {wanted}, not {actual}");

  public static T Throws<T>(Action action, string words)
      where T : Exception {
    try {
      action();
    } catch (T thrown) {
      True(thrown.Message.Contains(words), $"\"{words}\" in: {thrown.Message}");
      return thrown;
    }
    throw new Exception("expected a " + typeof(T).Name);
  }
}

static class Runner {
  static int Main() {
    MethodInfo[] tests = typeof(Runner)
                             .Assembly.GetTypes()
                             .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                             .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                             .ToArray();
    int failed = 0;
    foreach (MethodInfo test in tests) {
      try {
        test.Invoke(null, null);
      } catch (TargetInvocationException thrown) {
        Console.WriteLine($"FAILED {test.Name}: {thrown.InnerException}");
        ++failed;
      }
    }
    Console.WriteLine($"{tests.Length - failed} of {tests.Length} C# tests passed.");
    return failed == 0 && tests.Length > 0 ? 0 : 1;
  }
}
