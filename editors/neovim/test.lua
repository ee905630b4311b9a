-- Uses `ways lsp` as a person would, through Neovim's own commands. `editors/verify` runs it in an empty folder.

--- Only guards against a hang.
local PATIENCE = 60000

local function wait_for(what, condition)
  assert(vim.wait(PATIENCE, condition, 10), "never saw " .. what)
end

local function same(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect({ found = found, expected = expected }))
end

local function open(name, lines)
  vim.fn.writefile(lines, name)
  vim.cmd.edit(name)
  wait_for("the server", function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "ways" }) == 1
  end)
end

local function line(number)
  return vim.fn.getline(number)
end

local function go_to(number, text)
  vim.api.nvim_win_set_cursor(0, { number, assert(line(number):find(text, 1, true)) - 1 })
end

local function wait_for_codes(codes)
  wait_for(vim.inspect(codes), function()
    return vim.deep_equal(codes, vim.tbl_map(function(diagnostic)
      return diagnostic.code
    end, vim.diagnostic.get(0)))
  end)
end

local function underlined()
  local it = vim.diagnostic.get(0)[1]
  return vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
end

local function repair()
  vim.lsp.buf.code_action({ apply = true })
  wait_for_codes({})
end

-- Hangul, an emoji and CRLF all stand before the mistake.
open("길.ways", {
  "param 크기=3 # 😀\r",
  "grid 크기 by 크기\r",
  "moves right,down\r",
  'print "😀", 크기, coutn\r',
  'example with 크기 = 4 gives "😀 4 20"\r',
})
same(vim.bo.fileformat, "dos")
wait_for_codes({ "ways::unknown_name" })
same(underlined(), "coutn")
go_to(4, "coutn")
repair()
same(line(4), 'print "😀", 크기, count')

wait_for("the example pass", function()
  local hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
  return hint and hint.inlay_hint.label == "✓ passes"
end)
wait_for("colours", function()
  local token = (vim.lsp.semantic_tokens.get_at_pos(0, 3, line(4):find("count") - 1) or {})[1]
  return token and token.type == "function"
end)

go_to(4, "count")
vim.lsp.buf.hover()
wait_for("a hover", function()
  return vim.b.lsp_floating_preview ~= nil
end)
local hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, 1, true)[1]
assert(hover:find("the number of paths", 1, true), hover)

go_to(4, "크기")
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
same(client:request_sync("textDocument/completion", place, PATIENCE, 0).result[1].kind, 6)
vim.lsp.buf.definition()
wait_for("the definition", function()
  return vim.deep_equal(vim.api.nvim_win_get_cursor(0), { 1, 6 })
end)

vim.lsp.buf.rename("side")
wait_for("the new name", function()
  return line(2) == "grid side by side"
end)
vim.cmd.write()
same(vim.split(io.open("길.ways", "rb"):read("*a"), "\r\n"), {
  "param side = 3  # 😀",
  "grid side by side",
  "moves right, down",
  'print "😀", side, count',
  'example with side = 4 gives "😀 4 20"',
  "",
})

vim.fn.setline(3, "moves right, down, right + down")
wait_for_codes({ "ways::failed_example" })
vim.cmd.write()

open("puzzle.ways.toml", { "grid = [3, 3]", 'moves = ["right", "dwn"]' })
wait_for_codes({ "ways::unknown_name" })
same(underlined(), "dwn")
go_to(2, "dwn")
repair()
same(line(2), 'moves = ["right", "down"]')

print("Neovim: all is well\n")
