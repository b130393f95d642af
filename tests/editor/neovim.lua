-- Run in the shop sample, with the setup from docs/editors.md.
local function wait_until(what, holds)
	assert(vim.wait(60000, holds, 10), "it never happened: " .. what)
end

local function warning_in(buffer)
	return vim.iter(vim.diagnostic.get(buffer)):find(function(diagnostic)
		return diagnostic.code == "set-difference" and diagnostic.severity == vim.diagnostic.severity.WARN
	end)
end

local function keys(typed)
	vim.api.nvim_feedkeys(vim.keycode(typed), "x", false)
end

vim.cmd.edit("marts/customer_value.sql")
local reader = vim.api.nvim_get_current_buf()
vim.cmd.edit("staging/reachable_customers.sql")
local view = vim.api.nvim_get_current_buf()
wait_until("the sample's own warning shows", function()
	return warning_in(reader) and warning_in(view)
end)

keys("3GdG")
wait_until("the warning goes with the EXCEPT", function()
	return not warning_in(reader) and not warning_in(view)
end)

keys("oEXCEPT<CR>SELECT customer_id FROM shop.raw.opt_outs;<Esc>")
wait_until("the table's file shows the warning", function()
	return warning_in(reader) and warning_in(view)
end)
assert(warning_in(reader).message:find("CUSTOMER_VALUE` will refresh in FULL mode"))
assert(warning_in(view).lnum == 2)

keys("3G")
vim.lsp.buf.code_action({
	apply = true,
	filter = function(action)
		return action.isPreferred
	end,
})
wait_until("the fix takes the warning away", function()
	return not warning_in(reader) and not warning_in(view)
end)
vim.cmd.write()
