// The generated declarations against the list that the C compiler checks, and against the library.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Throng;

static class DeclarationTests {
  static readonly Type[] Types = typeof(Native).Assembly.GetExportedTypes();

  static string Plain(string text) => Regex.Replace(text, "[_ ]", "").ToLowerInvariant();

  static string[] Pinned(
      string kind) => File.ReadLines("tests/portable/layout.inc")
                          .Where(line => line.StartsWith(kind + "(", StringComparison.Ordinal))
                          .Select(Plain)
                          .ToArray();

  static int SizeOf(Type type) => type.IsPointer
                                      ? IntPtr.Size
                                      : Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);

  public static void EveryStructAndFieldIsAsPinned() {
    var declared = new List<string>();
    foreach (Type type in Types.Where(type => type.IsValueType && !type.IsEnum && !type.IsNested)) {
      FieldInfo[] fields = type.GetFields(BindingFlags.Public | BindingFlags.Instance);
      if (fields.Length > 0) declared.Add($"STRUCT({type.Name}, {SizeOf(type)})");
      declared.AddRange(fields.Select(
          field =>
              $"FIELD({type.Name}, {field.Name}, {Marshal.OffsetOf(type, field.Name)}, {SizeOf(field.FieldType)})"));
    }
    var unmatched = new HashSet<string>(declared.Select(Plain));
    unmatched.SymmetricExceptWith(Pinned("STRUCT").Concat(Pinned("FIELD")));
    Expect.Equal(string.Join(" ", unmatched), "", "what only one side has");
  }

  public static void EveryConstantIsAsPinned() {
    string[] pinned = Pinned("CONSTANT");
    FieldInfo[] constants = Types.Where(type => type.IsEnum || type == typeof(Native))
                                .SelectMany(type => type.GetFields(BindingFlags.Public | BindingFlags.Static))
                                .ToArray();
    foreach (FieldInfo constant in constants) {
      string end = Plain($"{constant.Name}, {constant.GetRawConstantValue()})");
      Expect.True(
          pinned.Any(line => line.EndsWith(end, StringComparison.Ordinal)), "a pin for " + constant.Name);
    }
    Expect.Equal(constants.Length, pinned.Length, "the count of constants");
  }

  public static void TheLibraryHasEveryFunction() => Marshal.PrelinkAll(typeof(Native));

  public static void CallbacksAreStaticAndMarkedForIl2Cpp() {
    const BindingFlags Statics = BindingFlags.NonPublic | BindingFlags.Static;
    Delegate[] callbacks =
        typeof(Native)
            .Assembly.GetTypes()
            .SelectMany(type => type.GetFields(Statics))
            .Where(field => field.FieldType.IsDefined(typeof(UnmanagedFunctionPointerAttribute)))
            .Select(field => (Delegate)field.GetValue(null))
            .ToArray();
    Expect.True(callbacks.Length > 0, "some callbacks");
    foreach (MethodInfo method in callbacks.Select(callback => callback.Method))
      Expect.True(method.IsStatic && method.GetCustomAttributes().Any(
                                         each => each.GetType().Name == "MonoPInvokeCallbackAttribute"),
          method.Name + " to suit IL2CPP");
  }
}
