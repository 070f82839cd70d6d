// Reads the declarations of Throng's C headers. It knows only the few forms that they use, and fails on any
// other.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Throng.Generator {

  /// <summary>A field or a parameter. Its type is C's, without const.</summary>
  sealed class Variable {
    public string Type, Name;
    public int ArrayLength;
    public Function Callback;
    public List<Variable> Union;
  }

  sealed class Function {
    public string Result, Name;
    public List<Variable> Parameters;
  }

  sealed class Record {
    public string Name;
    /// <summary>Null for an opaque struct.</summary>
    public List<Variable> Fields;
  }

  sealed class Enumeration {
    /// <summary>Null for plain constants.</summary>
    public string Name;
    public List<KeyValuePair<string, int>> Values = new List<KeyValuePair<string, int>>();
  }

  sealed class Header {
    public readonly Dictionary<string, string> Aliases = new Dictionary<string, string>();
    public readonly List<Enumeration> Enumerations = new List<Enumeration>();
    public readonly List<Record> Records = new List<Record>();
    public readonly List<Function> Callbacks = new List<Function>();
    public readonly List<Function> Functions = new List<Function>();

    const string FunctionPointer = @"^(.+) \(\*(\w+)\)\((.*)\)$";

    public void Read(string text) {
      text = Regex.Replace(text, @"//.*|#ifdef __cplusplus\s.*\s#endif|#.*|\bconst\b", "");
      string named = null;  // A typedef of uint8_t names the enum that follows it.
      foreach (string statement in Statements(text)) {
        Match match;
        if (Is(statement, @"^typedef uint8_t (\w+)$", out match)) {
          named = match.Groups[1].Value;
        } else if (Is(statement, @"^enum \{(.*)\}$", out match)) {
          Enumerations.Add(ReadEnumeration(named, match.Groups[1].Value));
          named = null;
        } else if (Is(statement, @"^typedef struct (\w+) (?:\{(.*)\} )?\1$", out match)) {
          Records.Add(new Record { Name = match.Groups[1].Value,
            Fields = match.Groups[2].Success ? ReadFields(match.Groups[2].Value) : null });
        } else if (Is(statement, "^typedef " + FunctionPointer.Substring(1), out match)) {
          Callbacks.Add(ReadFunction(match));
        } else if (Is(statement, @"^typedef (\w+) (\w+)$", out match)) {
          Aliases[match.Groups[2].Value] = match.Groups[1].Value;
        } else if (Is(statement, @"^(.+) (throng_\w+)\((.*)\)$", out match)) {
          Functions.Add(ReadFunction(match));
        } else {
          throw new FormatException("cannot read the declaration: " + statement);
        }
      }
    }

    static bool Is(
        string text, string pattern, out Match match) => (match = Regex.Match(text, pattern)).Success;

    /// <summary>Splits at the semicolons outside braces.</summary>
    static IEnumerable<string> Statements(string text) {
      for (int start = 0, end = 0, depth = 0; end < text.Length; ++end) {
        depth += text[end] == '{' ? 1 : text[end] == '}' ? -1 : 0;
        if (text[end] != ';' || depth != 0) continue;
        yield return Regex.Replace(text.Substring(start, end - start), @"\s+", " ").Trim();
        start = end + 1;
      }
    }

    static Enumeration ReadEnumeration(string name, string body) {
      var enumeration = new Enumeration { Name = name };
      int next = 0;
      foreach (string[] parts in body.Split(',').Select(entry => entry.Split('='))) {
        if (parts.Length > 1) next = int.Parse(parts[1]);
        enumeration.Values.Add(new KeyValuePair<string, int>(parts[0].Trim(), next++));
      }
      return enumeration;
    }

    static List<Variable> ReadFields(string body) {
      var fields = new List<Variable>();
      foreach (string statement in Statements(body)) {
        Match match;
        if (Is(statement, @"^union \{(.*)\} (\w+)$", out match)) {
          fields.Add(
              new Variable { Name = match.Groups[2].Value, Union = ReadFields(match.Groups[1].Value) });
        } else if (Is(statement, FunctionPointer, out match)) {
          fields.Add(new Variable { Name = match.Groups[2].Value, Callback = ReadFunction(match) });
        } else {
          string[] names = statement.Split(',');
          Variable first = ReadVariable(names[0]);
          fields.Add(first);
          fields.AddRange(names.Skip(1).Select(name => ReadVariable(first.Type.TrimEnd('*') + name)));
        }
      }
      return fields;
    }

    static Function ReadFunction(Match match) => new Function {
      Result = match.Groups[1].Value.Replace(" ", ""), Name = match.Groups[2].Value,
      Parameters =
          match.Groups[3].Value.Split(',').Where(text => text != "void").Select(ReadVariable).ToList()
    };

    static Variable ReadVariable(string text) {
      Match match;
      if (!Is(text.Trim(), @"^(\w+[* ]+)(\w+)(?:\[(\d+)\])?$", out match))
        throw new FormatException("cannot read the variable: " + text);
      return new Variable { Type = match.Groups[1].Value.Replace(" ", ""), Name = match.Groups[2].Value,
        ArrayLength = match.Groups[3].Success ? int.Parse(match.Groups[3].Value) : 0 };
    }
  }

}
