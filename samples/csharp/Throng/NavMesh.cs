using System;

namespace Throng {

  /// <summary>Walkable ground. Worlds keep what they need of it, so dispose of it when you like.</summary>
  public sealed unsafe class NavMesh : NativeObject {
    NavMesh(ThrongNavMesh* mesh) { Pointer = (IntPtr)mesh; }

    public ThrongNavMesh* Handle => (ThrongNavMesh*)Pointer;

    /// <summary>There are three indices for each triangle.</summary>
    public static NavMesh Bake(ThrongVec3[] vertices, int[] indices, ThrongBakeDef def) {
      if (indices.Length % 3 != 0)
        throw new ArgumentException("a triangle has three indices", nameof(indices));
      fixed(ThrongVec3* points = vertices) {
        fixed(int* corners = indices) {
          var geometry = ThrongGeometry.Default;
          geometry.Vertices = points;
          geometry.VertexCount = (uint)vertices.Length;
          geometry.Indices = (uint*)corners;
          geometry.TriangleCount = (uint)indices.Length / 3;
          ThrongNavMesh* mesh;
          ThrongError error;
          Native.Check(Native.throng_navmesh_bake(&geometry, &def, &mesh, &error), &error);
          return new NavMesh(mesh);
        }
      }
    }

    public static NavMesh FromBytes(byte[] bytes) {
      ThrongNavMesh* mesh;
      ThrongError error;
      fixed(byte* data = bytes) {
        Native.Check(
            Native.throng_navmesh_from_bytes(data, (UIntPtr)bytes.Length, null, &mesh, &error), &error);
      }
      return new NavMesh(mesh);
    }

    public byte[] ToBytes() {
      ThrongBuffer* buffer;
      ThrongError error;
      Native.Check(Native.throng_navmesh_to_bytes(Handle, &buffer, &error), &error);
      return Native.Take(buffer);
    }

    protected override void Destroy() => Native.throng_navmesh_destroy(Handle);
  }

}
