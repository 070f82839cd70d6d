// Conveniences on the generated structs.
using System;

namespace Throng {

  /// <summary>C's bool. A struct with a C# bool in it could not be passed without a copy.</summary>
  public struct ThrongBool {
    byte value;

    public static implicit operator bool(ThrongBool flag) => flag.value != 0;
    public static implicit operator ThrongBool(bool flag) => new ThrongBool { value = (byte)(flag ? 1 : 0) };
  }

  public partial struct ThrongVec3 {
    public ThrongVec3(float x, float y, float z) {
      X = x;
      Y = y;
      Z = z;
    }

    public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
  }

  public partial struct ThrongAgent : IEquatable<ThrongAgent> {
    public bool IsNull => Generation == 0;

    public bool Equals(ThrongAgent other) => Index == other.Index && Generation == other.Generation;
    public override bool Equals(object other) => other is ThrongAgent && Equals((ThrongAgent)other);
    public override int GetHashCode() => (int)(Index ^ Generation << 20);
    public static bool operator ==(ThrongAgent a, ThrongAgent b) => a.Equals(b);
    public static bool operator !=(ThrongAgent a, ThrongAgent b) => !a.Equals(b);
  }

  public partial struct ThrongValue {
    ThrongValue(ThrongValueType type, AsUnion value) {
      Type = type;
      As = value;
    }

    public static implicit operator ThrongValue(bool value) => new ThrongValue(
        ThrongValueType.Boolean, new AsUnion { Boolean = value });
    public static implicit operator ThrongValue(int value) => new ThrongValue(
        ThrongValueType.Integer, new AsUnion { Integer = value });
    public static implicit operator ThrongValue(float value) => new ThrongValue(
        ThrongValueType.Real, new AsUnion { Real = value });
    public static implicit operator ThrongValue(ThrongVec3 value) => new ThrongValue(
        ThrongValueType.Vector, new AsUnion { Vector = value });
    public static implicit operator ThrongValue(ThrongAgent value) => new ThrongValue(
        ThrongValueType.Agent, new AsUnion { Agent = value });
    public static ThrongValue OfName(uint name) => new ThrongValue(
        ThrongValueType.Name, new AsUnion { Name = name });
  }

}
