using System;

namespace Throng {

  /// <summary>
  /// Unity is left-handed and Throng right-handed. Both have metres and Y up, so Z changes its sign.
  /// </summary>
  public static class UnityAxes {
    /// <summary>For a bake of Unity's triangles, with their indices as they are.</summary>
    public const ThrongWinding Winding = ThrongWinding.Clockwise;

    /// <summary>A point, a direction or a velocity.</summary>
    public static ThrongVec3 ToThrong(float x, float y, float z) => new ThrongVec3(x, y, -z);

    /// <summary>Its fields are those of a Vector3.</summary>
    public static ThrongVec3 ToUnity(ThrongVec3 vector) => new ThrongVec3(vector.X, vector.Y, -vector.Z);

    /// <summary>An obstacle's yaw, from Transform.eulerAngles.y.</summary>
    public static float YawToThrong(float degrees) => degrees * (float)(-Math.PI / 180);
  }

}
